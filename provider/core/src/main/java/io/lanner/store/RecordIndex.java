package io.lanner.store;

import static java.util.Objects.requireNonNull;

import io.lanner.store.file.Frame;
import io.lanner.store.file.Parts;
import io.lanner.store.file.RecordLocation;
import io.lanner.support.SortedTable;
import io.lanner.support.Threads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Knows where each live part lies, and so what each segment is still needed for. The committer changes it and any
 * thread reads it, all under its monitor. A change that runs out of memory can be made again, since it allocates before it counts.
 */
final class RecordIndex {
    /** A live part, and how far its segment may be read ahead. */
    record Found(Segment segment, int offset, int length, int readableBytes) {}

    private static final int LOCATION = 0;
    private static final int NEARLY_EMPTY = 256;

    /** A segment with its path, and its entries in the collections here and in the manifest. */
    private static final int SEGMENT_BYTES = 1024;

    private final AtomicLong heapBytes = new AtomicLong();
    private final SortedTable<Void> locations = new SortedTable<>(1, heapBytes::addAndGet);
    private final NavigableMap<Long, Segment> segments = new TreeMap<>();
    private final List<@Nullable Segment> slots = new ArrayList<>();
    private final BitSet usedSlots = new BitSet();

    /** Sealed segments that are to be copied before any other. */
    private final Set<Segment> urgent = new LinkedHashSet<>();

    private long liveParts;
    private long liveCounters;
    private long sealedBytes;
    private long sealedNeededBytes;
    private boolean mayHaveUnneeded;
    private boolean writerStopped;

    synchronized Segment add(long id, Path file, int fileBytes) {
        int slot = usedSlots.nextClearBit(0);
        if (slot == RecordLocation.SLOTS) {
            throw new IllegalStateException("A store cannot have more than " + RecordLocation.SLOTS + " segments");
        }
        if (slot == slots.size()) {
            slots.add(null);
        }
        Segment segment = new Segment(id, slot, file, fileBytes);
        segments.put(id, segment);
        usedSlots.set(slot);
        slots.set(slot, segment);
        heapBytes.addAndGet(SEGMENT_BYTES);
        return segment;
    }

    synchronized void put(long key, Segment segment, int offset, int length) {
        if (locations.find(key)) {
            // It is being copied forward, or the delete that came with this put has moved to a later segment.
            uncount(locations.get(LOCATION));
        } else {
            locations.insert(key);
        }
        try {
            locations.set(LOCATION, RecordLocation.of(segment.slot, offset, length));
        } catch (OutOfMemoryError e) {
            // Only the first row of a new page allocates here.
            locations.remove();
            throw e;
        }
        count(segment, length, 1);
        segment.largestPart = Math.max(segment.largestPart, length);
        need(segment, Frame.PUT_BYTES + length);
    }

    /** Applies a delete that was written to {@code holder}. */
    synchronized void delete(long key, long subjectId, Segment holder) {
        Segment subject = segments.get(subjectId);
        if (subject == null) {
            return;
        }
        countDelete(subject, holder);
        if (locations.find(key) && RecordLocation.slot(locations.get(LOCATION)) == subject.slot) {
            uncount(locations.get(LOCATION));
            locations.remove();
        }
    }

    /** Applies the put and the delete that copy a live part forward, both or neither. */
    synchronized void move(long key, Segment from, Segment to, int offset, int length) {
        countDelete(from, to);
        put(key, to, offset, length);
    }

    /** Returns the first so many of a segment's live parts, from a key on. It goes through those of all segments. */
    synchronized List<Frame.Put> livePutsIn(Segment segment, long fromKey, int most) {
        List<Frame.Put> puts = new ArrayList<>();
        for (boolean more = locations.seek(fromKey); more && puts.size() < most; more = locations.next()) {
            long location = locations.get(LOCATION);
            if (RecordLocation.slot(location) == segment.slot) {
                puts.add(new Frame.Put(
                        locations.key(), RecordLocation.offset(location), RecordLocation.length(location)));
            }
        }
        return puts;
    }

    /** Returns a sealed segment that can be freed without copying, or null. */
    synchronized @Nullable Segment anyUnneeded() {
        if (mayHaveUnneeded) {
            for (Segment segment : segments.values()) {
                if (segment.sealed && segment.neededBytes == 0) {
                    return segment;
                }
            }
            mayHaveUnneeded = false;
        }
        return null;
    }

    synchronized boolean isLive(long key, Segment segment, int offset) {
        Found found = find(key);
        return found != null && found.segment().id == segment.id && found.offset() == offset;
    }

    /** Returns where a part lies, even if its frame is still being put together. */
    synchronized @Nullable Found find(long key) {
        if (!locations.find(key)) {
            return null;
        }
        long location = locations.get(LOCATION);
        Segment segment = segmentOf(location);
        return new Found(
                segment, RecordLocation.offset(location), RecordLocation.length(location), segment.writtenBytes);
    }

    /** Returns where a part can be read. One that is being copied forward is waited for. */
    synchronized @Nullable Found findReadable(long key) {
        Found found = find(key);
        if (isReadable(found)) {
            return found;
        }
        Threads.waitUntil(this, () -> writerStopped || isReadable(find(key)));
        return writerStopped ? null : find(key);
    }

    /** Returns the bytes of all of a record's parts, or 0 if it is not live. */
    synchronized long bytesOf(long key) {
        long bytes = 0;
        for (long part = key; locations.find(part); part += Parts.STRIDE) {
            int length = RecordLocation.length(locations.get(LOCATION));
            bytes += length;
            if (length < Parts.FULL_BYTES) {
                break;
            }
        }
        return bytes;
    }

    /** Returns the heap that it takes, without its monitor. */
    long heapBytes() {
        return heapBytes.get();
    }

    synchronized long liveParts() {
        return liveParts;
    }

    /** Returns how many of the live parts have the length of an unsynced put's value, which is a delivery counter. */
    synchronized long liveCounters() {
        return liveCounters;
    }

    synchronized boolean hasEveryPart(long key) {
        return locations.find(key + bytesOf(key) / Parts.FULL_BYTES * Parts.STRIDE);
    }

    /** Returns the first record's key that is at least this one, or -1. */
    synchronized long nextKey(long from) {
        return locations.seek(from) && locations.key() < Parts.STRIDE ? locations.key() : -1;
    }

    synchronized boolean exists(long segment) {
        return segments.containsKey(segment);
    }

    synchronized boolean isFreed(Segment segment) {
        return segment.freed;
    }

    synchronized int writtenBytes(Segment segment) {
        return segment.writtenBytes;
    }

    /** Returns how much of each segment holds frames. */
    synchronized NavigableMap<Long, Integer> writtenLengths() {
        NavigableMap<Long, Integer> lengths = new TreeMap<>();
        segments.forEach((id, segment) -> lengths.put(id, segment.writtenBytes));
        return lengths;
    }

    synchronized void written(Segment segment, int bytes) {
        segment.writtenBytes = bytes;
        notifyAll();
    }

    synchronized void clear() {
        locations.clear();
    }

    synchronized void writerStopped() {
        writerStopped = true;
        notifyAll();
    }

    synchronized void seal(Segment segment) {
        segment.sealed = true;
        sealedBytes += segment.fileBytes;
        sealedNeededBytes += segment.neededBytes;
        need(segment, 0);
    }

    /**
     * Returns the oldest segment that is less than half needed, once the space that is wasted exceeds both the given
     * allowance and the space in use. Taking the oldest also frees the later ones that only hold its deletes. The very oldest
     * does not wait for that if it is nearly empty, so that a queue which flows frees one segment for each that it fills.
     */
    synchronized @Nullable Segment worthCopying(long allowedWasteBytes) {
        for (Segment segment : urgent) {
            if (segment.canBeCopied()) {
                return segment;
            }
        }
        Segment oldest = segments.firstEntry().getValue();
        if (oldest.canBeCopied() && oldest.neededBytes < oldest.writtenBytes / NEARLY_EMPTY) {
            return oldest;
        }
        if (sealedBytes - sealedNeededBytes > Math.max(allowedWasteBytes, sealedNeededBytes)) {
            for (Segment segment : segments.values()) {
                if (segment.canBeCopied() && segment.neededBytes < segment.fileBytes / 2) {
                    return segment;
                }
            }
        }
        return null;
    }

    /** Returns the sealed segment whose copying frees the most, if it frees at least this much. */
    synchronized @Nullable Segment mostGainful(long minBytes, int segmentBytes) {
        Segment best = null;
        long bestGain = minBytes - 1;
        for (Segment segment : segments.values()) {
            if (segment.canBeCopied() && gain(segment, segmentBytes) > bestGain) {
                best = segment;
                bestGain = gain(segment, segmentBytes);
            }
        }
        return best;
    }

    /** Returns what copying a segment into ones of this size frees, less what it writes. */
    synchronized long gain(Segment segment, int segmentBytes) {
        return segment.writtenBytes - copyCost(segment).spreadOver(segmentBytes);
    }

    synchronized CopyCost copyCost(Segment segment) {
        return CopyCost.of(segment);
    }

    /** Has a segment copied forward however full it is, so that damage leaves the store. */
    synchronized void copySoon(Segment segment) {
        if (segment.sealed && !segment.copied) {
            urgent.add(segment);
        }
    }

    /** Has a segment that could not be opened passed over for a while. Tells whether that is the first time. */
    synchronized boolean passOver(Segment segment) {
        boolean isFirst = segment.unopenedAtNs.isEmpty();
        segment.unopenedAtNs = OptionalLong.of(System.nanoTime());
        return isFirst;
    }

    /**
     * Records that a segment has been copied forward, with so many bytes of its deletes for each other segment. If damage hid
     * some of those, it stays for as long as their subjects do, or else what they deleted would be back.
     */
    synchronized void copied(Segment segment, Map<Long, Integer> deleteBytesBySubject) {
        for (Segment subject : List.copyOf(segment.deleteBytesBySubject.keySet())) {
            int bytes = requireNonNull(segment.deleteBytesBySubject.get(subject));
            if (deleteBytesBySubject.getOrDefault(subject.id, 0) == bytes) {
                segment.deleteBytesBySubject.remove(subject);
                subject.cancelledIn.remove(segment);
                need(segment, -bytes);
            } else {
                copySoon(subject);
            }
        }
        segment.copied = true;
        urgent.remove(segment);
    }

    /** Forgets a segment that has no live parts, and whose deletes are unneeded or have been copied. */
    synchronized void free(Segment segment) {
        if (segment.freed) {
            return;
        }
        if (segment.neededBytes != 0) {
            throw new IllegalStateException(segment.file + " still holds live records");
        }
        Iterator<Segment> holders = segment.cancelledIn.iterator();
        segments.remove(segment.id);
        while (holders.hasNext()) {
            Segment holder = holders.next();
            Integer bytes = holder.deleteBytesBySubject.remove(segment);
            need(holder, bytes == null ? 0 : -bytes);
        }
        segment.freed = true;
        sealedBytes -= segment.fileBytes;
        urgent.remove(segment);
        slots.set(segment.slot, null);
        usedSlots.clear(segment.slot);
        heapBytes.addAndGet(-SEGMENT_BYTES);
    }

    private void countDelete(Segment subject, Segment holder) {
        if (subject.id != holder.id) {
            subject.cancelledIn.add(holder);
            holder.deleteBytesBySubject.merge(subject, Frame.DELETE_BYTES, Integer::sum);
            need(holder, Frame.DELETE_BYTES);
        }
    }

    private void uncount(long location) {
        count(segmentOf(location), RecordLocation.length(location), -1);
        need(segmentOf(location), -(Frame.PUT_BYTES + RecordLocation.length(location)));
    }

    private void count(Segment segment, int length, int parts) {
        segment.livePuts += parts;
        liveParts += parts;
        liveCounters += length == Long.BYTES ? parts : 0;
    }

    private void need(Segment segment, int bytes) {
        segment.neededBytes += bytes;
        if (segment.sealed) {
            sealedNeededBytes += bytes;
            mayHaveUnneeded |= segment.neededBytes == 0 && !segment.freed;
        }
    }

    private Segment segmentOf(long location) {
        return requireNonNull(slots.get(RecordLocation.slot(location)));
    }

    private static boolean isReadable(@Nullable Found found) {
        return found == null || found.offset() + found.length() <= found.readableBytes();
    }
}
