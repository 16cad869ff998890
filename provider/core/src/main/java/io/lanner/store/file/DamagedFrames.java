package io.lanner.store.file;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Locates the damage in a frame that fails its checksum, so that the frame's other steps can be trusted. A CRC is linear in
 * its input, so the way in which it fails tells whether only values have changed, or else which single bit has.
 */
final class DamagedFrames {
    /** CRC32C's polynomial, with the lowest bit first. */
    private static final int POLYNOMIAL = 0x82F63B78;

    private DamagedFrames() {}

    /**
     * Returns the frame with its steps as they were written, or null if they cannot be told. Each put that the damage has
     * touched fails its own checksum in the result.
     */
    static @Nullable Frame locate(Frame found, long salt, long segment) {
        if (found.isWellFormed() && onlyValuesDiffer(found, salt, segment)) {
            return found;
        }
        int bit = flippedBit(found.storedChecksum() ^ found.checksum(salt, segment), found.length());
        if (bit < 0) {
            return null;
        }
        int at = bit / Byte.SIZE;
        Frame frame = found.copy();
        frame.bytes().array()[at] ^= (byte) (1 << (bit % Byte.SIZE));
        if (!frame.isWellFormed()) {
            return null;
        }
        for (Frame.Put put : frame.puts()) {
            int value = put.valueOffset() - frame.offset();
            if (at >= value - Frame.PUT_BYTES && at < value + put.length()) {
                // Wider damage can look like one bit by chance, and the value's own checksum shows that.
                if (frame.mismatch(put) != 0) {
                    return null;
                }
                int checksum = value - Integer.BYTES;
                frame.bytes().putInt(checksum, ~frame.bytes().getInt(checksum));
            }
        }
        return frame;
    }

    /** Tells whether the frame's checksum would hold if each value were one that its own checksum holds for. */
    private static boolean onlyValuesDiffer(Frame found, long salt, long segment) {
        List<Frame.Put> puts = found.puts();
        Frame frame = found.copy();
        ByteBuffer bytes = frame.bytes().duplicate().order(ByteOrder.LITTLE_ENDIAN);
        int atEnd = 0;
        for (Frame.Put put : puts) {
            // A change of a CRC's running value has the effect of that same change in the four bytes that follow.
            int end = put.valueOffset() - frame.offset() + put.length();
            if (end == frame.length()) {
                atEnd = found.mismatch(put);
            } else {
                bytes.putInt(end, bytes.getInt(end) ^ found.mismatch(put));
            }
        }
        return (frame.checksum(salt, segment) ^ atEnd) == found.storedChecksum();
    }

    /** Returns the number of the one bit whose flip changes a frame's checksum in this way, or -1. */
    private static int flippedBit(int difference, int frameBytes) {
        if (Integer.bitCount(difference) == 1) {
            // It is in the stored checksum, which is big-endian.
            return Integer.numberOfTrailingZeros(Integer.reverseBytes(difference));
        }
        int effect = POLYNOMIAL;
        for (int bit = frameBytes * Byte.SIZE - 1; bit >= Integer.SIZE; bit--) {
            if (effect == difference) {
                return bit;
            }
            effect = (effect >>> 1) ^ ((effect & 1) * POLYNOMIAL);
        }
        return -1;
    }
}
