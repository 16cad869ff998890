package io.lanner.engine.selection;

import static java.util.Objects.requireNonNull;

import io.lanner.support.SortedTable;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The places that one selector has yet to look at, which an index keeps up as messages come and go. */
public final class IndexLookup {
    private final long[] hashes;
    private final BooleanSupplier hasReaders;
    private final SortedTable<Void> places;

    /** Null once it is closed, or the index has been dropped. */
    private @Nullable HeaderIndex index;

    /** How far it has copied what the index had when it was opened. */
    private int loadedHashes;

    private long loadFrom;

    IndexLookup(HeaderIndex index, long[] hashes, BooleanSupplier hasReaders, LongConsumer meter) {
        this.index = index;
        this.hashes = hashes;
        this.hasReaders = hasReaders;
        this.places = new SortedTable<>(0, meter);
    }

    public boolean isOpen() {
        return index != null;
    }

    /** Tells whether {@link #first} can answer. */
    public boolean isLoaded() {
        return loadedHashes == hashes.length;
    }

    /** Copies one more of the index's places. */
    public void loadOne() {
        long place = requireNonNull(index).atOrAfter(hashes[loadedHashes], loadFrom);
        if (place == HeaderIndex.NO_PLACE) {
            loadedHashes++;
            loadFrom = 0;
        } else {
            places.insert(place);
            loadFrom = place + 1;
        }
    }

    /** Returns the first place that has one of its hashes or is unread, or -1. An unread one stays until the index has its keys. */
    public long first() {
        HeaderIndex open = requireNonNull(index);
        open.markUsed();
        // A message that was taken by its lookup id may have been offered, though it has another hash.
        while (places.seek(0) && !open.hasHashOf(places.key())) {
            places.remove();
        }
        return HeaderIndex.earlier(places.seek(0) ? places.key() : HeaderIndex.NO_PLACE, open.unreadAtOrAfter(0));
    }

    public boolean has(long place) {
        return places.find(place) || requireNonNull(index).isUnread(place);
    }

    /** Has it return a place again, unless that has gone, or is unread and so will be returned anyway. */
    public void offer(long place) {
        if (requireNonNull(index).hasHashOf(place)) {
            places.insert(place);
        }
    }

    public void remove(long place) {
        if (places.find(place)) {
            places.remove();
        }
    }

    public void close() {
        if (index != null) {
            index.close(this, hashes);
            detach();
        }
    }

    boolean hasReaders() {
        return hasReaders.getAsBoolean();
    }

    void detach() {
        index = null;
        places.clear();
    }
}
