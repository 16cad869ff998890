package io.lanner.store.file;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** CRC32C, the store's only checksum. */
public final class Checksums {
    private Checksums() {}

    public static int of(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** Returns a checksum that holds only for these bytes in one place of one store. */
    static int placed(long salt, long place, byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(
                ByteBuffer.allocate(2 * Long.BYTES).putLong(salt).putLong(place).array());
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
