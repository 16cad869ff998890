package io.lanner.spi;

import io.lanner.api.DeadLetter;
import io.lanner.api.Grant;
import io.lanner.api.InDoubt;
import io.lanner.api.QueueProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One part of what a queue manager stores, in a form that depends on no store. It follows the items that it names. */
public sealed interface Item {
    /** The queue manager's own settings. Its identity is not among them. */
    record Settings(long quotaKb) implements Item {}

    /** A queue or a topic. */
    record Destination(Address address, QueueProperties properties, long createdMs, long modifiedMs) implements Item {}

    /** The outgoing queue of a destination on another machine. */
    record Outgoing(Address destination, String machine, boolean paused, int basePriority) implements Item {}

    record User(String name, PasswordHash password, List<Grant> grants) implements Item {}

    /** A durable subscription. Its client id is empty if it has none. */
    record Subscription(Address topic, String clientId, String name, boolean shared, String selector, boolean noLocal)
            implements Item {}

    /**
     * An XA branch that is prepared, or has a heuristic outcome.
     *
     * @param user who started it, or an empty string
     */
    record Branch(BranchId id, InDoubt.State state, long sinceMs, String user) implements Item {}

    /** A message. Those of one queue and priority come in their order. */
    record Message(
            Home home,
            Envelope message,
            History history,
            @Nullable DeadLetter deadLetter,
            @Nullable Held held) implements Item {}

    /**
     * The queue that a message is in.
     *
     * @param name a queue's, or a subscription's
     * @param clientId null unless it is a subscription
     * @param suffix empty, or what follows the semicolon in the name of a journal or a subqueue
     */
    record Home(String name, @Nullable String clientId, String suffix) {}

    /** How a message was sent, how many links it has crossed, and how often it has been delivered and has failed. */
    record History(boolean transactional, boolean first, boolean last, int hops, int deliveries, int failures) {}

    /** The prepared branch that a message waits for. */
    record Held(BranchId branch, Role role) {}

    /** What a branch has done with a message. */
    enum Role {
        SENT,
        RECEIVED,
        MOVED_IN,
        MOVED_OUT
    }
}
