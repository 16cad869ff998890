package io.lanner.net.wire;

import io.lanner.spi.session.TransitAccount;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import org.jspecify.annotations.Nullable;

/**
 * A frame's first large body, which travels behind its fields. It is then written from its own array and read into its own
 * array, and neither end makes a copy. A codec has only the fields' buffer, so the body passes between it and the {@link Wire}
 * here, within one call on an event loop.
 */
final class DetachedBody {
    static final Codec<byte[]> CODEC = new Codec<>(DetachedBody::write, DetachedBody::read);

    /** Stands in the fields where the body's length would. */
    private static final int DETACHED = -1;

    private static final ThreadLocal<byte @Nullable []> WRITTEN = new ThreadLocal<>();
    private static final ThreadLocal<byte @Nullable []> ARRIVED = new ThreadLocal<>();

    private DetachedBody() {}

    /** Returns the body that the frame which has just been written has left out, if any. */
    static byte @Nullable [] takeWritten() {
        return take(WRITTEN);
    }

    /** Runs what reads a frame's fields, with its body at hand. */
    static void whileReading(byte @Nullable [] body, Runnable reading) {
        ARRIVED.set(body);
        try {
            reading.run();
        } finally {
            ARRIVED.remove();
        }
    }

    private static void write(ByteBuf out, byte[] body) {
        if (body.length > TransitAccount.SMALL_BYTES && WRITTEN.get() == null) {
            out.writeInt(DETACHED);
            WRITTEN.set(body);
        } else {
            Codec.BYTES.write(out, body);
        }
    }

    private static byte[] read(ByteBuf in) {
        if (in.readInt() != DETACHED) {
            return Codec.BYTES.read(in.readerIndex(in.readerIndex() - Integer.BYTES));
        }
        byte[] body = take(ARRIVED);
        if (body == null) {
            throw new CorruptedFrameException("No body follows the frame's fields");
        }
        return body;
    }

    private static byte @Nullable [] take(ThreadLocal<byte @Nullable []> slot) {
        byte[] body = slot.get();
        if (body != null) {
            slot.remove();
        }
        return body;
    }
}
