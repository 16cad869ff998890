package io.lanner.store.file;

/**
 * A point in the log.
 *
 * @param sequence the last frame before it
 * @param ringSequence the last write of the {@link UnsyncedRing} that those frames include
 */
public record JournalPosition(long sequence, long ringSequence) {
    static final JournalPosition START = new JournalPosition(0, 0);
}
