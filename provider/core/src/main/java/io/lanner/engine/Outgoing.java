package io.lanner.engine;

import io.lanner.api.OutgoingInfo;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.message.Address;
import io.lanner.support.Backoff;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What makes a queue the outgoing queue of a destination on another machine. */
final class Outgoing {
    /** The priority of all transactional messages in it, which keeps them in order. It is the default one. */
    static final int TRANSACTIONAL_PRIORITY = 4;

    final Queue queue;
    final String machine;

    boolean paused;
    int basePriority;

    /** Null if there is no route to its machine. */
    @Nullable
    Courier courier;

    /** Why the next hop has put its messages off, and for how long. */
    String putOff = "";

    /** The messages in transit that could not be packed as they are damaged, by their places. */
    final Map<Long, DamagedRecordException> damaged = new HashMap<>();

    final Backoff rests = Courier.newPauses();
    boolean resting;

    /** Whether it has been asked for since it was last found idle. */
    boolean used = true;

    /** Whether it may hold messages of an earlier run, when its link may have been of another kind and allowed other things. */
    boolean inherited;

    Outgoing(long id, Address destination, String machine) {
        this.queue = new Queue(id, destination, QueueSettings.KEEPS_ALL, true);
        this.machine = machine;
        queue.outgoing = this;
    }

    /** Nothing may pass messages that are in transit, as they would if its route had changed meanwhile. */
    boolean mayLeave() {
        return !paused && !resting && queue.locked.size() == 0;
    }

    boolean isIdle() {
        return !paused && queue.messages + queue.incoming + queue.readers.size() == 0;
    }

    OutgoingInfo describe() {
        String problem =
                courier == null ? Routes.noRoute(machine) : courier.problem().orElse(putOff);
        OutgoingInfo.State moving = problem.isEmpty() ? OutgoingInfo.State.CONNECTED : OutgoingInfo.State.WAITING;
        return new OutgoingInfo(
                queue.address.name(),
                courier == null ? "" : courier.link.name,
                paused ? OutgoingInfo.State.PAUSED : moving,
                paused ? "" : problem,
                basePriority,
                queue.messages,
                queue.locked.size(),
                queue.chargedBytes,
                queue.departures());
    }
}
