package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.spi.Claim;
import io.lanner.spi.Headers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue as peeks, cursors, lookups and browsers see it: the backlog and the retries, in one order. */
final class Positions {
    private final Queue queue;
    private final long nowMs;

    Positions(Queue queue, long nowMs) {
        this.queue = queue;
        this.nowMs = nowMs;
    }

    /** Returns the message that a claim means, which stays where it is, or null if there is none yet. */
    @Nullable
    Entry find(Reader reader) {
        Claim claim = reader.claim;
        long id = claim.lookupId();
        return switch (claim.position()) {
            case HEAD, LOOKUP_FIRST -> atOrAfter(0);
            case LOOKUP_LAST -> before(Long.MAX_VALUE);
            case LOOKUP_CURRENT -> at(id);
            case LOOKUP_NEXT -> at(id) == null ? null : atOrAfter(id + 1);
            case LOOKUP_PREVIOUS -> at(id) == null ? null : before(id);
            case CURSOR_CURRENT -> reader.isOnMessage ? current(reader) : onward(reader, reader.cursor);
            case CURSOR_NEXT -> next(reader);
        };
    }

    @Nullable
    Entry at(long place) {
        Entry entry = queue.backlog.contains(place)
                ? queue.backlog.get(place)
                : queue.retries.byPlace().get(place);
        return entry == null || queue.lossOf(entry, nowMs) != null ? null : entry;
    }

    @Nullable
    Entry atOrAfter(long from) {
        for (long place = placeAtOrAfter(from); place != Backlog.NONE; place = placeAtOrAfter(place + 1)) {
            Entry entry = at(place);
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    /** Takes a message that this has returned out of the queue's order, for a consumer. */
    void take(Entry entry, Object consumer) {
        queue.groups.taken(entry, consumer);
        queue.backlog.remove(entry);
        queue.retries.remove(entry);
    }

    /** Takes a message that this has returned into a unit of work, in which it leaves without a delivery. */
    void takeAway(Entry entry, Object taker, Unit unit) {
        take(entry, taker);
        queue.groups.delivered(entry);
        queue.locked.insert(entry.place());
        unit.discards.add(entry);
    }

    /** Returns the message that arrived first, whatever its priority. */
    @Nullable
    Entry oldest() {
        long oldest = Backlog.NONE;
        for (long place = placeAtOrAfter(0);
                place != Backlog.NONE;
                place = placeAtOrAfter(Entry.firstPlace(Entry.priorityOf(place) - 1))) {
            oldest = oldest == Backlog.NONE || Entry.idOf(place) < Entry.idOf(oldest) ? place : oldest;
        }
        return oldest == Backlog.NONE ? null : at(oldest);
    }

    private @Nullable Entry before(long limit) {
        for (long place = placeBefore(limit); place != Backlog.NONE; place = placeBefore(place)) {
            Entry entry = at(place);
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    private Entry current(Reader reader) {
        Entry entry = at(reader.cursor);
        if (entry == null) {
            throw ErrorCode.MQ_ERROR_MESSAGE_ALREADY_RECEIVED.because(
                    "The cursor's message has been received, has expired or was purged. Peek at the next.");
        }
        return entry;
    }

    private @Nullable Entry next(Reader reader) {
        if (!reader.isOnMessage) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_CURSOR_ACTION.because(
                    "The cursor is on no message. Peek at the current one before the next.");
        }
        return onward(reader, reader.cursor + 1);
    }

    /** A cursor that waits at the end goes to the next arrival, even one whose priority puts it further back. */
    private @Nullable Entry onward(Reader reader, long from) {
        if (reader.pending != null) {
            for (int priority = Headers.MAX_PRIORITY; priority >= 0; priority--) {
                Entry arrival = atOrAfter(Entry.firstPlace(priority) + reader.waitingSinceId + 1);
                if (arrival != null && arrival.priority == priority) {
                    return arrival;
                }
            }
        }
        return atOrAfter(from);
    }

    private long placeAtOrAfter(long from) {
        long waiting = queue.backlog.atOrAfter(from);
        Long retrying = queue.retries.byPlace().ceilingKey(from);
        return retrying != null && (waiting == Backlog.NONE || retrying < waiting) ? retrying : waiting;
    }

    private long placeBefore(long limit) {
        return Math.max(
                queue.backlog.before(limit),
                Objects.requireNonNullElse(queue.retries.byPlace().lowerKey(limit), Backlog.NONE));
    }
}
