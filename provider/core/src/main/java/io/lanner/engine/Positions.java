package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.spi.message.Headers;
import io.lanner.spi.session.Claim;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue as peeks, cursors, lookups and browsers see it: the backlog and the retries, in one order. */
final class Positions {
    private final Queue queue;
    private final long nowMs;
    private final List<Places> parts;

    Positions(Queue queue, long nowMs) {
        this(queue, nowMs, List.of(queue.backlog, queue.retries));
    }

    private Positions(Queue queue, long nowMs, List<Places> parts) {
        this.queue = queue;
        this.nowMs = nowMs;
        this.parts = parts;
    }

    /** Returns a queue as an operator sees it, with the messages that are delayed or damaged. */
    static Positions forOperator(Queue queue, long nowMs) {
        return new Positions(queue, nowMs, List.of(queue.backlog, queue.retries, queue.delayed, queue.damaged));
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
        for (Places part : parts) {
            Entry entry = part.find(place);
            if (entry != null) {
                return queue.lossOf(entry, nowMs) == null ? entry : null;
            }
        }
        return null;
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
        queue.schedules().forEach(schedule -> schedule.remove(entry));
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
        long first = Backlog.NONE;
        for (Places part : parts) {
            long place = part.atOrAfter(from);
            first = first == Backlog.NONE || (place != Backlog.NONE && place < first) ? place : first;
        }
        return first;
    }

    private long placeBefore(long limit) {
        long last = Backlog.NONE;
        for (Places part : parts) {
            last = Math.max(last, part.before(limit));
        }
        return last;
    }
}
