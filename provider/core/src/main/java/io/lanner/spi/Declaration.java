package io.lanner.spi;

/** What to do about a destination that exists, or does not. */
public enum Declaration {
    /** Create it, and fail if it exists. */
    CREATE,
    /** Change it, and fail if it is missing. */
    UPDATE,
    /** Create it or change it. */
    ENSURE,
    /** As {@link #ENSURE}, but a queue's kind stays open while it is empty: a bean can start before its queue's definition. */
    PROVISIONAL
}
