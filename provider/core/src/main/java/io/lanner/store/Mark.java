package io.lanner.store;

/**
 * A point in the log.
 *
 * @param sequence the last frame before it
 * @param note the last note that those frames include
 */
record Mark(long sequence, long note) {
    static final Mark START = new Mark(0, 0);
}
