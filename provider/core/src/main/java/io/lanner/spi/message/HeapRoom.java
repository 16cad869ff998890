package io.lanner.spi.message;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.lang.ref.Reference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a message's large arrays in a heap that an application shares. Failing to make one harms nothing, and other threads
 * may be about to let go of theirs. So a lack of room is tried again for a while, and is then an ordinary refusal.
 */
public final class HeapRoom {
    private static final int RETRIES = 7;
    private static final long FIRST_PAUSE_MS = 25;

    /** A message of up to this size is taken to fit. */
    private static final long UNCHECKED_BYTES = 1 << 20;

    /** With this many times its size free, any message can be decoded. */
    private static final int AMPLE_FACTOR = 16;

    private HeapRoom() {}

    /**
     * Runs a step that can be run again, and blocks for up to about three seconds if the heap has no room for it.
     *
     * @param what completes "no room to", as "encode the message" does
     */
    public static <T extends @Nullable Object> T patiently(String what, Supplier<T> step) {
        for (int attempt = 0; ; attempt++) {
            try {
                return step.get();
            } catch (OutOfMemoryError e) {
                if (attempt == RETRIES || !pause(attempt)) {
                    throw refusal(what, e);
                }
            }
        }
    }

    /**
     * Refuses a message that there is no room to decode, so that this is known while the message can still stay in its queue.
     * Where room is short, only decoding it tells.
     */
    public static void checkToDecode(Envelope message) {
        if (message.size() <= UNCHECKED_BYTES) {
            return;
        }
        Runtime jvm = Runtime.getRuntime();
        if (jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory() > AMPLE_FACTOR * message.size()) {
            return;
        }
        Headers headers = null;
        Object body = null;
        try {
            headers = message.headers();
            body = decode(headers.bodyType(), message.body());
        } catch (IllegalArgumentException malformed) {
            // Its consumer will be told so, which has nothing to do with room.
        } catch (OutOfMemoryError e) {
            throw refusal("decode a message of " + message.size() + " bytes", e);
        } finally {
            // The compiler must not find them needless.
            Reference.reachabilityFence(headers);
            Reference.reachabilityFence(body);
        }
    }

    /** Tells whether a failure was for lack of heap, and attempts are left. The first attempt is number 0. */
    public static boolean isWorthRetrying(MessageQueueException failure, int attempt) {
        return failure.getCause() instanceof OutOfMemoryError && attempt < RETRIES;
    }

    public static long pauseMs(int attempt) {
        return FIRST_PAUSE_MS << attempt;
    }

    /** Takes what completes "no room to". */
    public static MessageQueueException refusal(String what, @Nullable OutOfMemoryError cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                "The heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB has no room to " + what
                        + ". Raise the heap, or send large messages in parts.",
                cause);
    }

    private static @Nullable Object decode(BodyType type, byte[] body) {
        return switch (type) {
            case TEXT -> Body.Text.decode(body);
            case MAP -> Body.NamedValues.decode(body);
            case STREAM -> Body.ValueSequence.decode(body);
            case NONE, BYTES, OBJECT -> new byte[body.length];
        };
    }

    private static boolean pause(int attempt) {
        try {
            Thread.sleep(pauseMs(attempt));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
