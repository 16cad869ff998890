package io.lanner.engine.selection;

import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The places of a backlog's messages by the hash of one header. A message whose header it has not been told is unread, and a
 * candidate for every selector. So nothing builds it but the searches themselves, which would have read those messages anyway.
 */
final class HeaderIndex {
    static final long NO_PLACE = -1;

    /** An arrival is passed to each lookup of its hash at once, so there may not be too many. */
    private static final int MAX_LOOKUPS_PER_HASH = 64;

    /** What a table takes besides its pages. */
    private static final int TABLE_BYTES = 128;

    private static final int HASH = 0;
    private static final int SOLE_PLACE = 0;

    private final String field;
    private final LongUnaryOperator backlog;
    private final LongConsumer meter;
    private final SortedTable<Void> byPlace = new SortedTable<>(1, this::charge);

    /** A hash that several messages have carries a table of their places. */
    private final SortedTable<SortedTable<Void>> byHash = new SortedTable<>(1, this::charge);

    /** The unread places below {@link #unreadFrom}. */
    private final SortedTable<Void> unread = new SortedTable<>(0, this::charge);

    private final Set<IndexLookup> lookups = new HashSet<>();
    private final Map<Long, List<IndexLookup>> lookupsByHash = new HashMap<>();

    /** Every message from this place on is unread. */
    private long unreadFrom;

    private long bytes;
    private boolean wasUsed;

    /** The backlog is given as a function from a place to the first at or after it that has a message. */
    HeaderIndex(String field, LongUnaryOperator backlog, LongConsumer meter) {
        this.field = field;
        this.backlog = backlog;
        this.meter = meter;
        readUpTo(0);
    }

    static long earlier(long place, long other) {
        return place == NO_PLACE || (other != NO_PLACE && other < place) ? other : place;
    }

    String field() {
        return field;
    }

    void added(long place) {
        if (place < unreadFrom) {
            unread.insert(place);
        }
    }

    void removed(long place) {
        if (unread.find(place)) {
            unread.remove();
        } else if (byPlace.find(place)) {
            long hash = byPlace.get(HASH);
            byPlace.remove();
            unlink(hash, place);
            lookupsOf(hash).forEach(lookup -> lookup.remove(place));
        }
    }

    /** Tells whether it needs a message's keys, and can take them now. */
    boolean wants(long place) {
        return place < unreadFrom ? unread.find(place) : backlog.applyAsLong(unreadFrom) == place;
    }

    void put(long place, IndexKeys keys) {
        if (!wants(place)) {
            return;
        }
        if (unread.find(place)) {
            unread.remove();
        } else {
            readUpTo(place + 1);
        }
        long hash = keys.hashOf(field);
        if (hash != IndexKeys.NONE) {
            byPlace.insert(place);
            byPlace.set(HASH, hash);
            link(hash, place);
            lookupsOf(hash).forEach(lookup -> lookup.offer(place));
        }
    }

    boolean hasHashOf(long place) {
        return byPlace.find(place);
    }

    boolean isUnread(long place) {
        return place >= unreadFrom || unread.find(place);
    }

    long unreadAtOrAfter(long from) {
        if (unread.seek(from)) {
            return unread.key();
        }
        return unreadFrom == Long.MAX_VALUE ? NO_PLACE : backlog.applyAsLong(Math.max(from, unreadFrom));
    }

    long atOrAfter(long hash, long from) {
        if (!byHash.find(hash)) {
            return NO_PLACE;
        }
        SortedTable<Void> places = byHash.attachment();
        if (places == null) {
            return byHash.get(SOLE_PLACE) >= from ? byHash.get(SOLE_PLACE) : NO_PLACE;
        }
        return places.seek(from) ? places.key() : NO_PLACE;
    }

    /** Returns the first place from one on whose message may have one of some values. */
    long candidateAtOrAfter(Set<String> values, long from) {
        wasUsed = true;
        long first = unreadAtOrAfter(from);
        if (first != backlog.applyAsLong(from)) {
            for (String value : values) {
                first = earlier(first, atOrAfter(IndexKeys.hash(value), from));
            }
        }
        return first;
    }

    /** Returns a lookup of some values, unless too many look for one of them already. */
    @Nullable
    IndexLookup open(Set<String> values, BooleanSupplier hasReaders) {
        long[] hashes = new long[values.size()];
        int count = 0;
        for (String value : values) {
            long hash = IndexKeys.hash(value);
            if (lookupsOf(hash).size() >= MAX_LOOKUPS_PER_HASH) {
                return null;
            }
            hashes[count++] = hash;
        }
        IndexLookup lookup = new IndexLookup(this, hashes, hasReaders, meter);
        lookups.add(lookup);
        for (long hash : hashes) {
            lookupsByHash.computeIfAbsent(hash, first -> new ArrayList<>(1)).add(lookup);
        }
        return lookup;
    }

    void close(IndexLookup lookup, long[] hashes) {
        lookups.remove(lookup);
        for (long hash : hashes) {
            lookupsByHash.computeIfPresent(hash, (same, all) -> all.remove(lookup) && all.isEmpty() ? null : all);
        }
    }

    void markUsed() {
        wasUsed = true;
    }

    /** Tells whether it has readers, or has been used since this was last asked. */
    boolean checkUse() {
        boolean isInUse = wasUsed || lookups.stream().anyMatch(IndexLookup::hasReaders);
        wasUsed = false;
        return isInUse;
    }

    /** Gives back its memory, and ends its lookups. It must not be used afterwards. */
    void drop() {
        lookups.forEach(IndexLookup::detach);
        charge(-bytes);
    }

    private void readUpTo(long place) {
        unreadFrom = backlog.applyAsLong(place) == NO_PLACE ? Long.MAX_VALUE : place;
    }

    private List<IndexLookup> lookupsOf(long hash) {
        return lookupsByHash.getOrDefault(hash, List.of());
    }

    private void link(long hash, long place) {
        if (!byHash.find(hash)) {
            byHash.insert(hash);
            byHash.set(SOLE_PLACE, place);
            return;
        }
        SortedTable<Void> places = byHash.attachment();
        if (places == null) {
            places = new SortedTable<>(0, this::charge);
            places.insert(byHash.get(SOLE_PLACE));
            byHash.attach(places);
            charge(TABLE_BYTES);
        }
        places.insert(place);
    }

    private void unlink(long hash, long place) {
        SortedTable<Void> places = byHash.find(hash) ? byHash.attachment() : null;
        if (places != null && places.find(place)) {
            places.remove();
            if (places.size() > 0) {
                return;
            }
            charge(-TABLE_BYTES);
        }
        byHash.remove();
    }

    private void charge(long more) {
        bytes += more;
        meter.accept(more);
    }
}
