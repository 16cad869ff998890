package io.lanner.api;

/** Which message a read by lookup id means. */
public enum Lookup {
    CURRENT,
    NEXT,
    PREVIOUS,
    /** The head of the queue. The id is not used. */
    FIRST,
    /** The end of the queue. The id is not used. */
    LAST
}
