package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import io.lanner.spi.Envelope;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps messages' contents: in the heap within limits, or in the log. It knows nothing of order or readers. */
final class Storage {
    /** About what a message costs in the heap beyond its own bytes. */
    private static final int HEAP_OVERHEAD_BYTES = 128;

    private static final int KB = 1024;

    private final Log log;
    private final Ids ids;
    private final EngineSettings settings;
    private final RecentMessages recent = new RecentMessages();

    /** The heap taken by messages that will never be in the log. */
    private long expressBytes;

    /** The heap taken by messages on their way to the log. */
    private long uncommittedBytes;

    Storage(Log log, Ids ids, EngineSettings settings) {
        this.log = log;
        this.ids = ids;
        this.settings = settings;
    }

    void checkSize(Envelope message, Address destination) {
        // The limit is on the body, so that one of exactly that size fits. The headers get the same again.
        long bytes = Math.max(message.body().length, message.head().length);
        if (bytes > settings.maxMessageBytes()) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE,
                    "A message of " + bytes + " bytes for '" + destination + "' is over the limit of "
                            + settings.maxMessageBytes()
                            + " bytes. Send it in parts, or raise maxMessageSize in lanner.properties.");
        }
    }

    void checkMemory(Entry entry) {
        if (!entry.is(Entry.STORED)) {
            checkMemory(entry, expressBytes, "Express messages", "Receive some, send recoverable messages");
        } else if (entry.is(Entry.TRANSACTIONAL)) {
            checkMemory(entry, uncommittedBytes, "Uncommitted sends", "Commit more often");
        }
    }

    private void checkMemory(Entry entry, long usedBytes, String what, String remedy) {
        if (usedBytes + heapBytes(entry) > settings.memoryLimitBytes()) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "No memory for a message of " + entry.size + " bytes for '" + entry.queue.address + "'. " + what
                            + " hold " + usedBytes / KB + " KB of the " + settings.memoryLimitBytes() / KB
                            + " KB allowed. " + remedy + ", or raise the heap or memoryLimit in lanner.properties.");
        }
    }

    void hold(Entry entry, Entry.Content content) {
        entry.content = content;
        charge(entry, heapBytes(entry));
    }

    /** Gives a message its order, and adds its record to a change. */
    void place(Entry entry, Change change) {
        entry.id = ids.next();
        if (!entry.is(Entry.STORED)) {
            return;
        }
        if (entry.bodyId != 0) {
            change.put(Records.key(entry.id), Records.placement(entry));
        } else {
            Entry.Content content = requireNonNull(entry.content);
            change.put(
                            Records.key(entry.id),
                            Records.message(entry, content),
                            content.message().body())
                    .refusable();
        }
    }

    /** Adds a message to a change as a record of its own, which a later commit can refer to without copying it. */
    void placeBody(Entry entry, Change change) {
        Envelope message = requireNonNull(entry.content).message();
        entry.bodyId = ids.next();
        change.put(Records.key(entry.bodyId), Records.body(message), message.body())
                .refusable();
    }

    /** Lets go of the content of a message that the log now holds. */
    void settle(Entry entry) {
        Entry.Content content = entry.content;
        if (content != null && entry.is(Entry.STORED)) {
            release(entry);
            recent.put(contentId(entry), content);
        }
    }

    void remove(Entry entry, Change change) {
        if (entry.is(Entry.STORED)) {
            change.delete(Records.key(entry.id));
            if (entry.deliveries > 0) {
                change.delete(Records.attemptsKey(entry.id));
            }
        }
    }

    CompletableFuture<Void> noteRemoval(Entry entry) {
        if (!entry.is(Entry.STORED)) {
            return Futures.done();
        }
        CompletableFuture<Void> noted = log.noteDelete(Records.key(entry.id));
        return entry.deliveries == 0 ? noted : Futures.both(noted, log.noteDelete(Records.attemptsKey(entry.id)));
    }

    CompletableFuture<Void> noteAttempts(Entry entry, int strikes) {
        if (!entry.is(Entry.STORED)) {
            return Futures.done();
        }
        return log.note(Records.attemptsKey(entry.id), Entry.attempts(entry.deliveries, strikes));
    }

    /** Drops the content of a message that is gone, or was never committed. */
    void forget(Entry entry) {
        release(entry);
        if (entry.is(Entry.STORED)) {
            recent.remove(contentId(entry));
        }
        if (entry.bodyId != 0) {
            // After the entry's own removal. If a crash comes between, the next start deletes the body.
            Futures.forget(log.noteDelete(Records.key(entry.bodyId)));
        }
    }

    CompletableFuture<Void> append(Change change) {
        return log.append(change);
    }

    /** Returns a message's content if that takes no reading. */
    Entry.@Nullable Content inMemory(Entry entry) {
        return entry.content != null ? entry.content : recent.get(contentId(entry));
    }

    Entry.Content load(Entry entry) {
        Entry.Content content = inMemory(entry);
        return content != null ? content : read(entry);
    }

    /** Reads a stored message's content. Needs no guard, and fails if the message is removed meanwhile. */
    Entry.Content read(Entry entry) {
        return Records.content(log.read(Records.key(contentId(entry))));
    }

    private void release(Entry entry) {
        if (entry.content != null) {
            entry.content = null;
            charge(entry, -heapBytes(entry));
        }
    }

    private void charge(Entry entry, long bytes) {
        if (entry.is(Entry.STORED)) {
            uncommittedBytes += bytes;
        } else {
            expressBytes += bytes;
        }
    }

    private static long heapBytes(Entry entry) {
        return (long) entry.size + HEAP_OVERHEAD_BYTES;
    }

    private static long contentId(Entry entry) {
        return entry.bodyId != 0 ? entry.bodyId : entry.id;
    }
}
