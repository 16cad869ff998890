package io.lanner.engine.queue;

import io.lanner.spi.message.Headers;
import org.jspecify.annotations.Nullable;

/** Some of a queue's messages, by their places. A place is a message's position in its queue: by priority, then by id. */
public interface Places {
    /** What a search returns when it finds nothing. */
    long NONE = -1;

    int ID_BITS = 56;

    /** Returns the lowest place that a message of this priority can have. */
    static long first(int priority) {
        return (long) (Headers.MAX_PRIORITY - priority) << ID_BITS;
    }

    static int priorityOf(long place) {
        return Headers.MAX_PRIORITY - (int) (place >>> ID_BITS);
    }

    static long idOf(long place) {
        return place & ((1L << ID_BITS) - 1);
    }

    @Nullable
    QueueEntry find(long place);

    long atOrAfter(long place);

    long before(long place);
}
