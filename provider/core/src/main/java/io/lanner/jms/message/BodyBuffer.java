package io.lanner.jms.message;

import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;

/** The bytes that are written to a message. A body that is written in one piece is copied once, and then shared. */
final class BodyBuffer extends OutputStream {
    private byte[] bytes = LannerMessage.NO_BYTES;
    private int length;

    @Override
    public void write(int value) {
        makeRoom(1);
        bytes[length++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, source.length);
        if (length == 0) {
            bytes = Arrays.copyOfRange(source, offset, offset + count);
        } else {
            makeRoom(count);
            System.arraycopy(source, offset, bytes, length, count);
        }
        length += count;
    }

    /** Returns an array that never changes: it is full, so a later write goes to another. */
    byte[] contents() {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    void clear() {
        bytes = LannerMessage.NO_BYTES;
        length = 0;
    }

    private void makeRoom(int count) {
        if (bytes.length - length < count) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, Math.addExact(length, count)));
        }
    }
}
