package io.lanner.engine.selection;

import io.lanner.selector.MessageFields;
import io.lanner.selector.Selector;
import org.jspecify.annotations.Nullable;

/** The hashes that a message is indexed by, or 0 for what it lacks. A collision only costs a match that fails. */
public record IndexKeys(long messageId, long correlationId) {
    static final long NONE = 0;

    /** Of a long text, only so many characters at each end count. */
    private static final int CHARS_AT_EACH_END = 128;

    private static final long FNV_PRIME = 0x100000001b3L;

    public static IndexKeys of(Selector.Fields fields) {
        return new IndexKeys(
                hash(fields.get(MessageFields.MESSAGE_ID)), hash(fields.get(MessageFields.CORRELATION_ID)));
    }

    static long hash(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return NONE;
        }
        long hash = text.length() * FNV_PRIME;
        int left = Math.max(0, text.length() - 2 * CHARS_AT_EACH_END);
        for (int i = 0; i < text.length() - left; i++) {
            hash = (hash ^ text.charAt(i < CHARS_AT_EACH_END ? i : i + left)) * FNV_PRIME;
        }
        return hash == NONE ? 1 : hash;
    }

    long hashOf(String field) {
        return field.equals(MessageFields.MESSAGE_ID) ? messageId : correlationId;
    }
}
