package io.lanner.engine.storage;

import io.lanner.engine.queue.MessageContent;
import org.jspecify.annotations.Nullable;

/** The small messages that were stored last, so that a consumer that keeps up reads no file. At most 16 MiB. */
final class RecentMessages {
    private static final int SLOTS = 4096;
    private static final int MAX_MESSAGE_BYTES = 4096;

    private final long[] ids = new long[SLOTS];
    private final @Nullable MessageContent[] contents = new MessageContent[SLOTS];

    void put(long id, MessageContent content) {
        if (content.envelope().size() <= MAX_MESSAGE_BYTES) {
            ids[slot(id)] = id;
            contents[slot(id)] = content;
        }
    }

    @Nullable
    MessageContent get(long id) {
        return ids[slot(id)] == id ? contents[slot(id)] : null;
    }

    void remove(long id) {
        if (ids[slot(id)] == id) {
            contents[slot(id)] = null;
        }
    }

    private static int slot(long id) {
        return (int) (id % SLOTS);
    }
}
