package io.lanner.spi.admin;

import io.lanner.api.QueueProperties;

/** What to do about a destination that exists, or does not. */
public enum Declaration {
    /** Create it, and fail if it exists. */
    CREATE,
    /** Change it, and fail if it is missing. */
    UPDATE,
    /** Create it or change it. */
    ENSURE,
    /** As {@link #ENSURE}, but a queue's kind stays open while it is empty: a bean can start before its queue's definition. */
    PROVISIONAL;

    public boolean ensures() {
        return this == ENSURE || this == PROVISIONAL;
    }

    /** Tells whether declaring with these properties would leave a destination that exists as it is. */
    public boolean onlyNames(QueueProperties properties) {
        return ensures() && properties.equals(QueueProperties.NONE);
    }
}
