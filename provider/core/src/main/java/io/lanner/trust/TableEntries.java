package io.lanner.trust;

import static java.io.ObjectStreamConstants.TC_BLOCKDATA;
import static java.io.ObjectStreamConstants.TC_BLOCKDATALONG;
import static java.io.ObjectStreamConstants.TC_CLASS;
import static java.io.ObjectStreamConstants.TC_CLASSDESC;
import static java.io.ObjectStreamConstants.TC_ENDBLOCKDATA;
import static java.io.ObjectStreamConstants.TC_LONGSTRING;
import static java.io.ObjectStreamConstants.TC_NULL;
import static java.io.ObjectStreamConstants.TC_OBJECT;
import static java.io.ObjectStreamConstants.TC_PROXYCLASSDESC;
import static java.io.ObjectStreamConstants.TC_REFERENCE;
import static java.io.ObjectStreamConstants.TC_STRING;

import java.io.ObjectInputFilter.FilterInfo;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows the entries of one hash table through a stream, to tell its keys from its values. In their documented serialized
 * forms, a set's elements, or a map's keys and values by turns, follow the fields and a few numbers.
 */
final class TableEntries {
    static final int REFERENCE_BYTES = 1 + Integer.BYTES;

    private static final Set<Class<?>> READERS =
            Set.of(HashSet.class, HashMap.class, Hashtable.class, Properties.class, ConcurrentHashMap.class);

    /** How deep its keys and values are, or 0 until the filter has seen one. */
    long depth;

    private final @Nullable Class<?> reader;
    private final HashingLimit.Table keys;
    private final ByteBuffer bytes;
    private final Map<Integer, Integer> descriptions;

    /** Where the key or value begins that is being read. */
    private int start;

    private int taken;
    private @Nullable Object keyBeforeValue;

    /** Takes where the table's fields end, and where each class's description ends by where it begins. */
    TableEntries(
            @Nullable Class<?> reader,
            HashingLimit limit,
            ByteBuffer bytes,
            int position,
            Map<Integer, Integer> descriptions) {
        this.reader = reader;
        this.keys = limit.new Table();
        this.bytes = bytes;
        this.descriptions = descriptions;
        this.start = afterNumbers(bytes, position);
    }

    static boolean areReadBy(@Nullable Class<?> type) {
        return type != null && READERS.contains(type);
    }

    /** Tells whether objects follow a class's fields, other than after the one number that a list has and no table. */
    static boolean mayBeginAt(ByteBuffer bytes, int position) {
        int first = afterNumbers(bytes, position);
        boolean oneNumber = first == position + 2 + Integer.BYTES && bytes.get(position + 1) == Integer.BYTES;
        return !oneNumber && codeAt(bytes, first) != TC_ENDBLOCKDATA;
    }

    /** Passes the nulls and classes that have been read, of which the JDK says nothing. Tells whether entries are left. */
    boolean advanceTo(int position) {
        while (start < position) {
            byte code = codeAt(bytes, start);
            if (code == TC_ENDBLOCKDATA || code == TC_BLOCKDATA || code == TC_BLOCKDATALONG) {
                return false;
            }
            int end = switch (code) {
                case TC_NULL -> start + 1;
                case TC_CLASS -> afterDescription(start + 1);
                case TC_CLASSDESC, TC_PROXYCLASSDESC -> afterDescription(start);
                default -> Integer.MAX_VALUE;
            };
            if (end > position) {
                break;
            }
            take(null, end);
        }
        return true;
    }

    /** Takes what the filter is asked, which before the entries is how many slots the table may have. */
    void see(FilterInfo info, int position) {
        if (position > start) {
            depth = depth == 0 ? info.depth() : depth;
        } else if (reader == Hashtable.class && taken == 0 && info.arrayLength() > 0) {
            keys.chainIn((int) info.arrayLength());
        }
    }

    boolean isAtKey() {
        return reader == HashSet.class || taken % 2 == 0;
    }

    boolean isAtString() {
        return codeAt(bytes, start) == TC_STRING || codeAt(bytes, start) == TC_LONGSTRING;
    }

    boolean isAtReferenceBefore(int position) {
        return start + REFERENCE_BYTES == position && codeAt(bytes, start) == TC_REFERENCE;
    }

    /** Takes the key or value that has been read, or null for one that costs nothing. */
    void take(@Nullable Object object, int end) {
        Object key = isAtKey() ? object : keyBeforeValue;
        // A map hashes a key once its value has been read, which may be what completes the key.
        keyBeforeValue = reader != HashSet.class && isAtKey() && codeAt(bytes, end) == TC_OBJECT ? key : null;
        if (key != null && keyBeforeValue == null) {
            keys.add(key);
        }
        taken++;
        start = end;
    }

    /** Returns where a class's description ends, with those of its superclasses, or the most if that has not been read. */
    private int afterDescription(int position) {
        int at = position;
        while (codeAt(bytes, at) == TC_CLASSDESC || codeAt(bytes, at) == TC_PROXYCLASSDESC) {
            Integer end =
                    codeAt(bytes, at) == TC_CLASSDESC ? descriptions.get(at) : Integer.valueOf(afterInterfaces(at));
            if (end == null) {
                return Integer.MAX_VALUE;
            }
            if (codeAt(bytes, end) != TC_ENDBLOCKDATA) {
                throw new HashingLimit.Exceeded("a set or a map holds a class with data that no message has.");
            }
            at = end + 1;
        }
        return at + (codeAt(bytes, at) == TC_NULL ? 1 : REFERENCE_BYTES);
    }

    private int afterInterfaces(int proxy) {
        int at = proxy + 1 + Integer.BYTES;
        for (int left = bytes.getInt(proxy + 1); left > 0; left--) {
            at += Short.BYTES + bytes.getChar(at);
        }
        return at;
    }

    private static int afterNumbers(ByteBuffer bytes, int position) {
        long at = position;
        while (at + 1 + Integer.BYTES <= bytes.limit()) {
            int here = (int) at;
            if (bytes.get(here) == TC_BLOCKDATA) {
                at += 2 + Byte.toUnsignedInt(bytes.get(here + 1));
            } else if (bytes.get(here) == TC_BLOCKDATALONG) {
                at += 1 + Integer.BYTES + Integer.toUnsignedLong(bytes.getInt(here + 1));
            } else {
                break;
            }
        }
        return (int) Math.min(at, bytes.limit());
    }

    private static byte codeAt(ByteBuffer bytes, int position) {
        return position < bytes.limit() ? bytes.get(position) : TC_ENDBLOCKDATA;
    }
}
