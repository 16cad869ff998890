package io.lanner.api;

import java.util.Locale;

/** What a user may do with a queue or a topic. */
public enum Right {
    SEND,
    /** To receive, subscribe, peek and purge. */
    RECEIVE,
    PEEK,
    /** To change and delete it, and to manage its outgoing queue. On {@code *}, to manage the queue manager and its users. */
    ADMINISTER;

    /** Returns the spelling that the command line uses. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
