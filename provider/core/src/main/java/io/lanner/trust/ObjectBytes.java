package io.lanner.trust;

import static java.io.ObjectStreamConstants.TC_ARRAY;
import static java.io.ObjectStreamConstants.TC_CLASSDESC;
import static java.io.ObjectStreamConstants.TC_ENUM;
import static java.io.ObjectStreamConstants.TC_LONGSTRING;
import static java.io.ObjectStreamConstants.TC_OBJECT;
import static java.io.ObjectStreamConstants.TC_REFERENCE;
import static java.io.ObjectStreamConstants.TC_STRING;

import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of a serialized object. They see where objects begin, since the JDK reads type codes singly and data in bulk. */
final class ObjectBytes extends InputStream {
    private byte[] bytes;
    private int position;
    private int lastCode;
    private int lastCodeEnd;
    private long openObjects;

    ObjectBytes(byte[] bytes) {
        this.bytes = bytes;
    }

    int position() {
        return position;
    }

    void goTo(byte[] others, int start) {
        bytes = others;
        position = start;
        lastCode = 0;
    }

    /** Takes an object that has just been read to its end, and returns how deep it is. */
    long end(@Nullable Object object) {
        boolean isString = object instanceof String && (lastCode == TC_STRING || lastCode == TC_LONGSTRING);
        lastCode = 0;
        return isString ? openObjects + 1 : openObjects--;
    }

    @Override
    public int read() {
        if (position == bytes.length) {
            return -1;
        }
        int code = Byte.toUnsignedInt(bytes[position]);
        if (lastCodeEnd == position
                && (lastCode == TC_OBJECT || lastCode == TC_ARRAY || lastCode == TC_ENUM)
                && (code == TC_CLASSDESC || code == TC_REFERENCE)) {
            openObjects++;
        }
        lastCode = code;
        lastCodeEnd = ++position;
        return code;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        int count = Math.min(length, available());
        System.arraycopy(bytes, position, into, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public int available() {
        return bytes.length - position;
    }
}
