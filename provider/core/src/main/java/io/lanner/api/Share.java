package io.lanner.api;

/** Who else may receive from a queue while it is open. */
public enum Share {
    DENY_NONE,
    /** No one, through this API or Jakarta Messaging. Others can still send and peek. */
    DENY_RECEIVE
}
