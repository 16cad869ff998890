package io.lanner.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Puts and deletes that a {@link Log} applies together. Deleting a record that is not there does nothing. A change is never refused
 * unless it is marked, and whoever marks one must be able to undo it.
 */
public final class Change {
    /** One step. Its value is its pieces end to end, so that a body need not be copied behind a header. */
    public record Step(long key, List<byte[]> pieces) {
        public boolean isDelete() {
            return pieces.isEmpty();
        }

        public long length() {
            long length = 0;
            // Without an iterator, so that it cannot fail when the heap is full.
            for (int i = 0; i < pieces.size(); i++) {
                length += pieces.get(i).length;
            }
            return length;
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private boolean newData;
    private boolean derived;
    private boolean inTurn;

    public Change put(long key, byte[] first, byte[]... more) {
        List<byte[]> pieces = new ArrayList<>(1 + more.length);
        pieces.add(first);
        Collections.addAll(pieces, more);
        steps.add(new Step(key, pieces));
        return this;
    }

    /** Puts the eight-byte record that a {@link Log#note} stands for. */
    public Change put(long key, long value) {
        return put(key, ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    public Change delete(long key) {
        steps.add(new Step(key, List.of()));
        return this;
    }

    /** Marks this as new data, which a log that is short of space refuses so that consumers can still drain it. */
    public Change refusable() {
        newData = true;
        return this;
    }

    /** Marks this as holding messages that come of others. A log refuses it only when it has little of its reserve left. */
    public Change derived() {
        derived = true;
        return this;
    }

    /** Has this confirmed in its turn even if it has no steps. */
    public Change inTurn() {
        inTurn = true;
        return this;
    }

    public boolean needsLog() {
        return inTurn || !steps.isEmpty();
    }

    public boolean isRefusable() {
        return newData || derived;
    }

    /** A change that holds both new and derived messages is new data. */
    public boolean isNewData() {
        return newData;
    }

    public List<Step> steps() {
        return steps;
    }
}
