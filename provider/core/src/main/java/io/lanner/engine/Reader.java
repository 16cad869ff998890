package io.lanner.engine;

import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.Share;
import io.lanner.selector.Selector;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.support.Clock;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An open queue. It is idle, or has a claim pending, or holds a message that has not been delivered yet. */
final class Reader {
    static final Set<Access> MAY_PEEK = Set.of(Access.PEEK, Access.RECEIVE, Access.ADMIN);
    static final Set<Access> MAY_RECEIVE = Set.of(Access.RECEIVE);
    static final Set<Access> MAY_PURGE = Set.of(Access.RECEIVE, Access.ADMIN);
    final Queue queue;
    final Filter filter;
    final ReaderSpec spec;

    /** Who it reads for, as far as message groups go. */
    final Object consumer;

    /** Whether it is a copy, which has no say in who else may open the queue. */
    private final boolean isCopy;

    /** Its last claim. */
    Claim claim = Claim.next(false);

    @Nullable
    CompletableFuture<Boolean> pending;

    Clock.@Nullable Alarm timeout;

    /** How many of its claims have had a timeout, which tells a stale alarm from the current one. */
    long waits;

    /** The last message that had arrived when its claim began to wait. */
    long waitingSinceId;

    @Nullable
    Entry held;

    final KeptGroup keptGroup;

    /** Null until a remote client first reads ahead with it. */
    @Nullable
    ReadAhead ahead;

    /** What its last claim found, if that was a peek. */
    @Nullable
    Received peeked;

    /** The place of the message that its cursor is on, or else the lowest that the cursor can settle on. */
    long cursor;

    boolean isOnMessage;

    /** Opens a reader, unless a share mode forbids it. */
    Reader(Queue queue, ReaderSpec spec, Selector selector, Object consumer) {
        this(queue, spec, checkSharing(queue, spec, selector), consumer, false);
        queue.receivers += spec.access() == Access.RECEIVE ? 1 : 0;
        queue.deniesReceive |= spec.share() == Share.DENY_RECEIVE;
    }

    private Reader(Queue queue, ReaderSpec spec, Selector selector, Object consumer, boolean isCopy) {
        this.queue = queue;
        this.spec = spec;
        this.filter = queue.filters.open(selector);
        this.consumer = consumer;
        this.isCopy = isCopy;
        this.keptGroup = new KeptGroup(queue);
        queue.readers.add(this);
        filter.receivers += spec.access() == Access.RECEIVE ? 1 : 0;
    }

    Reader copy(Object forConsumer) {
        return new Reader(queue, spec, filter.selector, forConsumer, true);
    }

    void close() {
        keptGroup.close();
        queue.readers.remove(this);
        filter.receivers -= spec.access() == Access.RECEIVE ? 1 : 0;
        queue.filters.close(filter);
        if (!isCopy) {
            queue.receivers -= spec.access() == Access.RECEIVE ? 1 : 0;
            queue.deniesReceive &= spec.share() != Share.DENY_RECEIVE;
        }
        queue.vanishIfUnused();
    }

    /** Refuses unless it was opened for a kind of access that is enough, and its queue still exists. */
    void checkAccess(String action, Access needed, Set<Access> enough) {
        if (!enough.contains(spec.access())) {
            throw ErrorCode.MQ_ERROR_ACCESS_DENIED.because("'" + queue.address + "' is open for " + spec.access()
                    + ". Open it for " + needed + " to " + action + ".");
        }
        if (queue.parent.deleted) {
            throw Refusals.deleted(queue);
        }
    }

    boolean takesTurns() {
        return spec.kind() == ReaderSpec.Kind.ORDERED && queue.keepsOrder();
    }

    boolean usesCursor() {
        return claim.position() == Claim.Position.CURSOR_CURRENT || claim.position() == Claim.Position.CURSOR_NEXT;
    }

    @Nullable
    FailureStreak streak() {
        return queue.outages.streakOf(filter.selector.text());
    }

    /** Tells whether it has a message that is not yet delivered. */
    boolean holds(long place) {
        return (held != null && held.place() == place) || (ahead != null && ahead.has(place));
    }

    /** Gives up the held message for a delivery, and moves the cursor past it. */
    void handOver(Entry entry) {
        held = null;
        queue.groups.delivered(entry);
        if (usesCursor()) {
            cursor = entry.place() + 1;
            isOnMessage = false;
        }
    }

    private static Selector checkSharing(Queue queue, ReaderSpec spec, Selector selector) {
        boolean denies = spec.share() == Share.DENY_RECEIVE;
        if (queue.deniesReceive && (denies || spec.access() == Access.RECEIVE)) {
            throw ErrorCode.MQ_ERROR_SHARING_VIOLATION.because(
                    "'" + queue.address + "' is open with DENY_RECEIVE. Close that handle first.");
        }
        if (denies && queue.receivers > 0) {
            throw ErrorCode.MQ_ERROR_SHARING_VIOLATION.because(
                    "'" + queue.address + "' is open for receiving, so it cannot be opened with DENY_RECEIVE.");
        }
        return selector;
    }
}
