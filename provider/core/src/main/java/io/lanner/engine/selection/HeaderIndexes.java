package io.lanner.engine.selection;

import io.lanner.engine.memory.MemoryHolder;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.selector.Selector;
import io.lanner.support.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One backlog's indexes of message ids and correlation ids. Each comes with the first selector that can use it, and goes when memory
 * is short or it has long been unused. Selectors then search without it.
 */
public final class HeaderIndexes {
    /** A longer list could not be looked up in one hold of the lock. */
    private static final int MAX_VALUES = 10_000;

    /** About what an index takes for a message. */
    private static final int BYTES_PER_MESSAGE = 48;

    /** It goes once its queue has less room than this part of what that holds, so that no send is refused for its sake. */
    private static final int ROOM_PART = 2;

    /** Smaller indexes are not worth an alarm, or a look at the memory. */
    private static final int SMALL_BYTES = 32 << 10;

    private static final long IDLE_MS = 10 * 60_000;

    private final EngineLock lock;
    private final MemoryHolder memory;
    private final LongUnaryOperator backlog;
    private final LongSupplier messages;
    private final List<HeaderIndex> indexes = new ArrayList<>(1);
    private Clock.@Nullable Alarm idleCheck;
    private long bytes;
    private boolean hasGrown;

    /**
     * @param backlog returns the first place at or after one that has a message, or -1
     * @param messages tells how many that has
     */
    public HeaderIndexes(EngineLock lock, MemoryHolder memory, LongUnaryOperator backlog, LongSupplier messages) {
        this.lock = lock;
        this.memory = memory;
        this.backlog = backlog;
        this.messages = messages;
    }

    /** Returns a lookup for a selector's key, or null if the selector must do without. */
    public @Nullable IndexLookup open(Selector.Key key, BooleanSupplier hasReaders) {
        HeaderIndex index = indexFor(key);
        return index == null ? null : index.open(key.values(), hasReaders);
    }

    /** Returns the first place from one on whose message may have a key, or -1. */
    public long candidateAtOrAfter(Selector.Key key, long from) {
        HeaderIndex index = indexFor(key);
        return index == null ? backlog.applyAsLong(from) : index.candidateAtOrAfter(key.values(), from);
    }

    public void added(long place) {
        indexes.forEach(index -> index.added(place));
        dropIfMemoryIsShort();
    }

    public void removed(long place) {
        indexes.forEach(index -> index.removed(place));
    }

    /** Tells whether {@link #put} would take a message's keys. */
    public boolean wants(long place) {
        for (HeaderIndex index : indexes) {
            if (index.wants(place)) {
                return true;
            }
        }
        return false;
    }

    public void put(long place, IndexKeys keys) {
        indexes.forEach(index -> index.put(place, keys));
        dropIfMemoryIsShort();
    }

    public void dropIfMemoryIsShort() {
        if (hasGrown && bytes > SMALL_BYTES && !memory.hasRoom(memory.bytes() / ROOM_PART)) {
            dropAll();
        }
        hasGrown = false;
    }

    public void dropAll() {
        indexes.forEach(HeaderIndex::drop);
        indexes.clear();
    }

    private @Nullable HeaderIndex indexFor(Selector.Key key) {
        if (key.values().size() > MAX_VALUES) {
            return null;
        }
        for (HeaderIndex index : indexes) {
            if (index.field().equals(key.field())) {
                return index;
            }
        }
        if (!memory.hasRoom(memory.bytes() + 2 * BYTES_PER_MESSAGE * messages.getAsLong())) {
            return null;
        }
        HeaderIndex index = new HeaderIndex(key.field(), backlog, this::charge);
        indexes.add(index);
        return index;
    }

    private void charge(long more) {
        memory.add(more);
        bytes += more;
        hasGrown |= more > 0;
        if (idleCheck == null && bytes > SMALL_BYTES) {
            idleCheck = lock.scheduleLocked(IDLE_MS, this::dropUnused);
        } else if (idleCheck != null && bytes == 0) {
            idleCheck.cancel();
            idleCheck = null;
        }
    }

    private void dropUnused() {
        for (HeaderIndex index : List.copyOf(indexes)) {
            if (!index.checkUse()) {
                index.drop();
                indexes.remove(index);
            }
        }
        hasGrown = true;
        dropIfMemoryIsShort();
        if (idleCheck != null) {
            // It may be a later alarm than the one that rang, if that was waiting for the lock when it was cancelled.
            idleCheck.cancel();
            idleCheck = lock.scheduleLocked(IDLE_MS, this::dropUnused);
        }
    }
}
