package io.lanner.api;

import java.util.Locale;

/** Which sends a queue takes. It is fixed when the queue is created. */
public enum QueueKind {
    /** Both kinds, as Jakarta Messaging needs. */
    ANY,
    /** Only those in a transaction. They are delivered in the order of commit, whatever their priority. */
    TRANSACTIONAL,
    NON_TRANSACTIONAL;

    /** Returns the spelling that settings use. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
