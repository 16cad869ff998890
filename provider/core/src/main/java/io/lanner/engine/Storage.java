package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.support.SortedTable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts messages in the log, reads them back and takes them out. It knows nothing of order or readers. */
final class Storage {
    private static final int SHARERS = 0;

    final OutgoingLeads outgoingLeads = new OutgoingLeads();

    private final Guard guard;
    private final Log log;
    private final Ids ids;
    private final Memory memory;
    private final RecentMessages recent = new RecentMessages();

    /** For each body that several entries refer to, how many do besides the first. */
    private final SortedTable<Void> sharedBodies = new SortedTable<>(1);

    Storage(Guard guard, Log log, Ids ids, Memory memory) {
        this.guard = guard;
        this.log = log;
        this.ids = ids;
        this.memory = memory;
    }

    /** Gives a message its order, and adds its record to a change. */
    void place(Entry entry, Change change) {
        boolean stored = entry.is(Entry.STORED);
        if (stored && entry.bodyId == 0 && requireNonNull(entry.content).uncommittedHolders > 1) {
            placeBody(entry, change);
        }
        entry.id = ids.next();
        outgoingLeads.add(entry);
        if (stored && entry.bodyId != 0) {
            change.put(Records.key(entry.id), Records.placement(entry));
        } else if (stored) {
            Content content = requireNonNull(entry.content);
            change.put(Records.key(entry.id), Records.message(entry, content), content.message.body());
            markRefusable(entry, change);
        }
    }

    /** Has an entry refer to a record of its message alone, which subscribers share and a prepared commit need not copy. */
    void placeBody(Entry entry, Change change) {
        Content content = requireNonNull(entry.content);
        if (content.bodyId == 0) {
            content.bodyId = ids.next();
            change.put(Records.key(content.bodyId), Records.body(content), content.message.body());
            markRefusable(entry, change);
        } else {
            share(content.bodyId);
        }
        entry.bodyId = content.bodyId;
    }

    /** Counts one more entry for a body that already has one. */
    void share(long bodyId) {
        sharedBodies.insert(bodyId);
        sharedBodies.set(SHARERS, sharedBodies.get(SHARERS) + 1);
    }

    /** Lets go of the content of a message that the log now holds. */
    void settle(Entry entry) {
        Content content = entry.content;
        if (content != null && entry.is(Entry.STORED)) {
            memory.release(entry);
            recent.put(entry.contentId(), content);
        }
    }

    void remove(Entry entry, Change change) {
        if (entry.is(Entry.STORED)) {
            change.delete(Records.key(entry.id));
            if (entry.hasAttempts()) {
                change.delete(Records.attemptsKey(entry.id));
            }
        }
    }

    /** Removes and forgets a message without waiting for a sync. */
    CompletableFuture<Void> noteRemoval(Entry entry) {
        CompletableFuture<Void> noted = Futures.done();
        if (entry.is(Entry.STORED)) {
            noted = log.noteDelete(Records.key(entry.id));
            if (entry.hasAttempts()) {
                noted = Futures.both(noted, log.noteDelete(Records.attemptsKey(entry.id)));
            }
        }
        if (Futures.hasSucceeded(noted)) {
            forget(entry);
            return noted;
        }
        return guard.whenLogged(noted, () -> forget(entry), () -> {});
    }

    CompletableFuture<Void> noteAttempts(Entry entry, int deliveries, int strikes) {
        if (!entry.is(Entry.STORED)) {
            return Futures.done();
        }
        return log.note(Records.attemptsKey(entry.id), Entry.attempts(deliveries, strikes));
    }

    void forgetAttempts(Entry entry) {
        if (entry.is(Entry.STORED)) {
            Futures.forget(log.noteDelete(Records.attemptsKey(entry.id)));
        }
    }

    /**
     * Drops the content of a message that was never committed, or whose removal the log has confirmed. Any sooner, and
     * a crash could keep the entry without its body. The other way round, the next start deletes the body.
     */
    void forget(Entry entry) {
        memory.release(entry);
        if (!entry.is(Entry.STORED) || (entry.bodyId != 0 && unshare(entry.bodyId))) {
            return;
        }
        recent.remove(entry.contentId());
        if (entry.bodyId != 0) {
            Futures.forget(log.noteDependentDelete(Records.key(entry.bodyId)));
        }
    }

    /** Writes a change, if it needs the log, and runs one of two tasks when the outcome is known. */
    CompletableFuture<Void> write(Change change, Runnable stored, Runnable failed) {
        if (!change.needsLog()) {
            stored.run();
            return Futures.done();
        }
        return guard.whenLogged(log.append(change), stored, failed);
    }

    /**
     * Returns what completes once the log has shown that it is still this engine's. Until then another may have taken
     * it over, so that what this one does not know of may exist all the same.
     */
    CompletableFuture<Void> whenCurrent() {
        return log.append(new Change());
    }

    /** Returns a message's content if that takes no reading. */
    @Nullable
    Content inMemory(Entry entry) {
        return entry.content != null ? entry.content : recent.get(entry.contentId());
    }

    Content load(Entry entry) {
        Content content = inMemory(entry);
        return content != null ? content : read(entry);
    }

    /** Returns a message's content, of whose body there may be only the beginning. */
    Content loadHeaders(Entry entry) {
        Content content = inMemory(entry);
        return content != null ? content : readHeaders(entry);
    }

    /** Reads a stored message, of whose body there may be only the beginning. Needs no guard, as {@link #read}. */
    Content readHeaders(Entry entry) {
        try {
            return Records.content(log.readBeginning(Records.key(entry.contentId())));
        } catch (IllegalArgumentException headersGoOn) {
            return read(entry);
        }
    }

    /** Reads a stored message's content. Needs no guard, and fails if the message is removed meanwhile. */
    Content read(Entry entry) {
        try {
            return Records.content(log.read(Records.key(entry.contentId())));
        } catch (OutOfMemoryError e) {
            String problem = "The heap has no room for a message of " + entry.size + " bytes in '" + entry.queue.address
                    + "'. It stays in the queue, and later ones pass it. Raise the heap.";
            throw new MessageQueueException(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, problem, e);
        }
    }

    /**
     * A full disk refuses a new message at once, and what comes of one that leaves only when its reserve runs low. No other change is
     * refused, not even the commit of a prepared branch, since its bodies are stored already.
     */
    private static void markRefusable(Entry entry, Change change) {
        if (entry.isDerived) {
            change.derived();
        } else {
            change.refusable();
        }
    }

    /** Tells whether another entry still refers to the body. */
    private boolean unshare(long bodyId) {
        if (!sharedBodies.find(bodyId)) {
            return false;
        }
        sharedBodies.set(SHARERS, sharedBodies.get(SHARERS) - 1);
        if (sharedBodies.get(SHARERS) == 0) {
            sharedBodies.remove();
        }
        return true;
    }
}
