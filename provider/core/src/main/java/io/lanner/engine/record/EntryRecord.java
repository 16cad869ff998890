package io.lanner.engine.record;

import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;

/**
 * A message's place in a queue: {@code queue priority:1 flags:4 size:4 time:8 delayedUntil:8 group:8 bodyId:8}. As a record by
 * itself it puts a body in a queue without copying it.
 *
 * @param timeMs when it expires or, for a dead letter or a journal's copy, when it became one
 * @param bodyId the record that holds the message, or 0 if this one does
 */
public record EntryRecord(
        QueueReference queue, int priority, int flags, int size, long timeMs, long dueMs, long group, long bodyId)
        implements StoredRecord {
    /** The receiver sees it as recoverable. */
    public static final int RECOVERABLE = 1;

    public static final int TRANSACTIONAL = 2;

    /** It is in the log. A recoverable message is not if its queue would not survive a restart. */
    public static final int STORED = 4;

    public static final int DEAD = 8;
    public static final int FIRST_IN_TRANSACTION = 16;
    public static final int LAST_IN_TRANSACTION = 32;

    /** It is being moved here, and its original still counts toward the quota that both share. */
    public static final int MOVING = 64;

    /** The log has attempts for it though it counts none, as it was prefetched. It is on its way out. */
    public static final int ATTEMPTS_NOTED = 128;

    /** What its sender asked for lies above the other flags. */
    public static final int REQUESTS_SHIFT = 8;

    /** It came from a machine that has no login, and whose one time limit may have been meant for its way only. */
    public static final int ANONYMOUS = 1 << 24;

    /** Its queue would not survive a restart, and its message waits in a body record for lack of memory. No record has this flag. */
    public static final int SPILLED = 1 << 25;

    /** Above the requests lies how many links it has crossed. */
    private static final int HOPS_SHIFT = 16;

    private static final int BYTE_MASK = 0xFF;

    /** Returns the flags that say how a message was sent, and how far it has come. */
    public static int flagsOf(boolean recoverable, boolean transactional, boolean first, boolean last, int hops) {
        return (recoverable || transactional ? RECOVERABLE : 0)
                | (transactional ? TRANSACTIONAL : 0)
                | (first ? FIRST_IN_TRANSACTION : 0)
                | (last ? LAST_IN_TRANSACTION : 0)
                | hops << HOPS_SHIFT;
    }

    public static int hopsIn(int flags) {
        return (flags >>> HOPS_SHIFT) & BYTE_MASK;
    }

    public static int requestsIn(int flags) {
        return (flags >>> REQUESTS_SHIFT) & BYTE_MASK;
    }

    static EntryRecord read(Decoder in) {
        return new EntryRecord(
                QueueReference.read(in),
                in.getByte(),
                in.getInt(),
                in.getInt(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong());
    }

    @Override
    public RecordType type() {
        return RecordType.PLACEMENT;
    }

    @Override
    public void write(Encoder out) {
        queue.write(out)
                .putByte(priority)
                .putInt(flags)
                .putInt(size)
                .putLong(timeMs)
                .putLong(dueMs)
                .putLong(group)
                .putLong(bodyId);
    }
}
