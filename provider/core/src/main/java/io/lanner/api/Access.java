package io.lanner.api;

/** What a queue is opened for. */
public enum Access {
    SEND,
    /** To peek only. */
    PEEK,
    /** To receive, peek and purge. */
    RECEIVE,
    /** To have messages moved to it, from its parent, one of its subqueues or a sibling. */
    MOVE,
    /** To peek at and purge the outgoing queue of a destination on another machine. */
    ADMIN
}
