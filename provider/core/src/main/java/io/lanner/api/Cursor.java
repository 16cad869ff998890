package io.lanner.api;

/** A position in an open queue. It moves forward only, locks nothing, and takes one read at a time. */
public interface Cursor extends AutoCloseable {
    /** Cancels its pending read. */
    @Override
    void close();
}
