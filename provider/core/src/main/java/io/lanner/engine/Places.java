package io.lanner.engine;

import org.jspecify.annotations.Nullable;

/** Some of a queue's messages, in the queue's order. A search that finds none returns {@link Backlog#NONE}. */
interface Places {
    @Nullable
    Entry find(long place);

    long atOrAfter(long place);

    long before(long place);
}
