package io.lanner.engine.storage;

import io.lanner.engine.queue.MessageContent;
import org.jspecify.annotations.Nullable;

/** The small messages that were stored last, so that a consumer that keeps up reads no file. They take at most 16 MiB, or a 32nd of the heap. */
final class RecentMessages {
    private static final int MAX_SLOTS = 4096;
    private static final int HEAP_PART = 32;
    private static final int MAX_MESSAGE_BYTES = 4096;

    private final long[] ids;
    private final @Nullable MessageContent[] contents;

    RecentMessages(long heapBytes) {
        int slots = (int) Math.max(1, Math.min(MAX_SLOTS, heapBytes / HEAP_PART / MAX_MESSAGE_BYTES));
        this.ids = new long[slots];
        this.contents = new MessageContent[slots];
    }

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

    private int slot(long id) {
        return (int) (id % ids.length);
    }
}
