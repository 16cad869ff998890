package io.lanner.engine.outbound;

import io.lanner.api.MessageQueueException;
import io.lanner.engine.memory.TransitBudget;
import io.lanner.engine.memory.TransitHolder;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.spi.session.TransitAccount.Reservation;
import io.lanner.spi.transfer.PeerTransport;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.support.Backoff;
import io.lanner.support.Causes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Forwards the messages of one link, or of one destination on it, a batch at a time: it fills the batch, stores it, transmits it, and
 * settles the answer. Whatever is sent meanwhile goes with the next, so batches grow with the load.
 */
public final class Bridge {
    private record Sending(InFlightBatch batch, BatchLoader loader, PeerTransport.Transmission transmission) {}

    private final EngineLock lock;
    private final Link link;
    private final UUID stream;
    private final BatchBuilder builder;
    private final BatchSettlement settlement;
    private final TransitHolder transit;
    private final Backoff backoff = newBackoff();

    /** Those that may have messages to send. */
    private final Set<OutgoingQueue> ready = new LinkedHashSet<>();

    private @Nullable Sending sending;
    private long lastNumber;

    /** Whether it has not been started, or a step is under way that will call {@link #carryOn} when it is done. */
    private boolean busy = true;

    private String failure = "";

    public Bridge(
            EngineLock lock,
            Link link,
            UUID stream,
            BatchBuilder builder,
            BatchSettlement settlement,
            TransitBudget budget) {
        this.lock = lock;
        this.link = link;
        this.stream = stream;
        this.builder = builder;
        this.settlement = settlement;
        this.transit = budget.newHolder(() -> "the link to peer " + link.name(), true);
    }

    static Backoff newBackoff() {
        return new Backoff(25, 2000);
    }

    Link link() {
        return link;
    }

    Optional<String> problem() {
        return Optional.of(link.isUp() ? failure : link.problem()).filter(text -> !text.isEmpty());
    }

    void restore(InFlightBatch unanswered) {
        begin(unanswered, true);
    }

    void start() {
        carryOn();
    }

    /** Has an outgoing queue looked at. */
    void offer(OutgoingQueue outgoing) {
        ready.add(outgoing);
        wake();
    }

    void wake() {
        if (!busy && link.isUp()) {
            busy = true;
            // Not now: the rest of the unit of work that is being applied belongs in the same batch.
            lock.beforeUnlock(this::carryOn);
        }
    }

    private void carryOn() {
        lock.assertHeld();
        busy = link.isUp();
        if (!busy) {
            return;
        }
        if (sending != null) {
            transmit(sending);
            return;
        }
        ready.removeIf(outgoing -> !outgoing.queue().entries().hasReady());
        SortedMap<Integer, QueueEntry> entries = builder.fill(ready, this::wake);
        busy = !entries.isEmpty();
        if (busy) {
            store(builder.number(link.name(), stream, lastNumber, entries));
        }
    }

    private void store(InFlightBatch batch) {
        lastNumber = batch.number();
        Runnable stored = () -> {
            begin(batch, false);
            carryOn();
        };
        builder.store(
                batch,
                stored,
                () -> pause("The store has no room to record what is sent to peer " + link.name() + "."));
    }

    private void begin(InFlightBatch batch, boolean restored) {
        BatchLoader loader = builder.forTransport(batch, restored);
        sending = new Sending(batch, loader, link.transport().transmit(loader));
    }

    private void transmit(Sending current) {
        Reservation reservation = current.loader().reserve(transit);
        var unused = reservation
                .granted()
                .whenComplete((granted, failed) -> lock.run(() -> {
                    current.loader()
                            .leaveOut(
                                    failed != null && Causes.of(failed) instanceof MessageQueueException why
                                            ? why
                                            : null);
                    if (link.isUp()) {
                        attempt(current, reservation);
                    } else {
                        reservation.release();
                        carryOn();
                    }
                }));
    }

    private void attempt(Sending current, Reservation reservation) {
        var unused = current.transmission()
                .attempt(link.connection())
                .whenComplete((rejections, error) -> lock.run(() -> {
                    reservation.release();
                    if (error == null) {
                        settle(current, rejections);
                        return;
                    }
                    if (current.transmission().hasAdvanced()) {
                        backoff.reset();
                    }
                    pause("Peer " + link.name() + " has not confirmed what is in transit. "
                            + Causes.of(error).getMessage());
                }));
    }

    /** The next batch waits until this is stored: once the next hop has seen that, it no longer knows this one. */
    private void settle(Sending answered, List<TransferBatch.Rejection> rejections) {
        Runnable stored = () -> {
            answered.transmission().settled();
            sending = null;
            failure = "";
            backoff.reset();
            lock.beforeUnlock(this::carryOn);
        };
        settlement.settle(
                answered.batch(),
                rejections,
                stored,
                () -> pause("The store has no room for the dead letters and reports of messages to peer " + link.name()
                        + "."));
    }

    private void pause(String why) {
        failure = why;
        lock.scheduleLocked(backoff.nextMs(), this::carryOn);
    }
}
