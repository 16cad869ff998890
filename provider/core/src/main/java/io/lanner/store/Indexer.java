package io.lanner.store;

import io.lanner.store.file.DamageException;
import io.lanner.store.file.Frame;
import io.lanner.store.file.Parts;
import io.lanner.store.file.SegmentScanner;
import io.lanner.store.file.StoreErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds an index from a store's frames, and judges the damage that can be located. A start and a check share it, and so agree.
 * Damage in a put counts only if its record is still live at the end.
 */
final class Indexer {
    /** A put that fails its own checksum. */
    record DamagedPut(Segment segment, Frame.Put put, ByteBuffer beginning) {
        long recordKey() {
            return put.key() % Parts.STRIDE;
        }

        DamageException asException() {
            return StoreErrors.lostData(segment.file, put.valueOffset() - Frame.PUT_BYTES);
        }
    }

    /** Enough of a value to tell what it was. */
    static final int BEGINNING_BYTES = Frame.MAX_BYTES / 8;

    private final RecordIndex index;
    private final Consumer<DamageException> damage;
    private final List<DamagedPut> damagedPuts = new ArrayList<>();

    /** @param damage hears of damage in a frame's header or deletes, which costs no record */
    Indexer(RecordIndex index, Consumer<DamageException> damage) {
        this.index = index;
        this.damage = damage;
    }

    /** Applies the frame here and moves past it. Returns null if there is none, or its damage cannot be located. */
    @Nullable
    Frame applyNext(SegmentScanner scanner, Segment segment) throws IOException {
        int start = scanner.position();
        Frame whole = scanner.next();
        Frame frame = whole != null ? whole : scanner.nextDamaged();
        if (frame == null) {
            return null;
        }
        int known = damagedPuts.size();
        frame.accept(new Frame.Visitor() {
            @Override
            public void put(long key, int valueOffset, int length) {
                index.put(key, segment, valueOffset, length);
                Frame.Put put = new Frame.Put(key, valueOffset, length);
                // A whole frame can hold a damaged value that was copied forward.
                if (frame.mismatch(put) != 0) {
                    damagedPuts.add(new DamagedPut(
                            segment,
                            put,
                            ByteBuffer.wrap(frame.value(valueOffset, Math.min(length, BEGINNING_BYTES)))));
                }
            }

            @Override
            public void delete(long key, long subjectSegment) {
                index.delete(key, subjectSegment, segment);
            }
        });
        if (whole == null && damagedPuts.size() == known) {
            damage.accept(StoreErrors.lostData(segment.file, start));
        }
        return frame;
    }

    /**
     * Returns the damaged puts that are live, once every frame is applied. It remarks on the others, and has their segments freed.
     *
     * @param unsynced the keys that unsynced writes have deleted or replaced since
     */
    List<DamagedPut> liveDamage(Set<Long> unsynced, Consumer<String> remarks) {
        List<DamagedPut> live = new ArrayList<>();
        for (DamagedPut damaged : damagedPuts) {
            Frame.Put put = damaged.put();
            if (index.isLive(put.key(), damaged.segment(), put.valueOffset())
                    && !unsynced.contains(damaged.recordKey())) {
                live.add(damaged);
            } else {
                remarks.accept(StoreErrors.harmlessDamage(damaged.segment().file, put.valueOffset() - Frame.PUT_BYTES));
                index.copySoon(damaged.segment());
            }
        }
        return live;
    }
}
