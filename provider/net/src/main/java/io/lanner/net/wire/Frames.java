package io.lanner.net.wire;

import io.lanner.spi.transfer.Identity;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import java.time.Duration;

/**
 * The kinds of frame, and their limits.
 *
 * <pre>
 * length:4 kind:1 fields          the length counts what follows it
 * </pre>
 */
public final class Frames {
    /** {@link Hello}, both ways. */
    public static final byte HELLO = 'H';

    /** {@link Login}. */
    public static final byte LOGIN = 'L';

    /** {@link Welcome}. */
    public static final byte WELCOME = 'W';

    /** {@code call:8 session:8 operation:1 arguments}. */
    public static final byte CALL = 'C';

    /** A {@link SendTime}, and then the fields of a call that has messages with timers. */
    public static final byte TIMED_CALL = 'T';

    /** {@code call:8 result}. */
    public static final byte ANSWER = 'A';

    /** {@code call:8 failure}. */
    public static final byte FAILURE = 'F';

    /** {@code belowRequestId:8}. It has no answer. */
    public static final byte SETTLE = 'S';

    /** {@code bodyLength:4}: a client's request for a large message's turn, and the listener's word that it need wait no longer. */
    public static final byte TURN = 'R';

    /** {@code steadyNs:8}: a heartbeat, both ways, with a reading of its sender's steady clock. */
    static final byte HEARTBEAT = 'P';

    /** {@code failure}: why the listener is closing the connection. */
    public static final byte GOODBYE = 'G';

    /** {@code bodyLength:4 kind:1 fields body}: a frame of another kind, with its {@link DetachedBody}. */
    static final byte WITH_BODY = 'B';

    /** What comes before that other kind. */
    static final int WITH_BODY_BYTES = 1 + Integer.BYTES;

    /** Enough for a login with the longest password. */
    public static final int MAX_HANDSHAKE_BYTES = 4096;

    /** Does not depend on the manager's limit, which may have been higher when a message was stored. */
    public static final int MAX_ANSWER_BYTES = 1 << 30;

    /** How long a connection may take to get as far as the welcome. */
    public static final Duration HANDSHAKE_TIME = Duration.ofSeconds(10);

    /** Enough for a full batch with the longest names, and for the list of a peer's public queues. */
    private static final int MAX_BYTES_BESIDE_A_MESSAGE = 16 << 20;

    private Frames() {}

    public static int maxCallBytes(Identity manager) {
        return (int) Math.min(MAX_ANSWER_BYTES, 2 * manager.maxMessageBytes() + MAX_BYTES_BESIDE_A_MESSAGE);
    }

    public static CorruptedFrameException unexpected(byte kind) {
        return new CorruptedFrameException("A frame of kind " + kind + " is out of place");
    }

    static void checkEnd(ByteBuf fields) {
        if (fields.isReadable()) {
            throw new CorruptedFrameException("A frame has " + fields.readableBytes() + " bytes too many");
        }
    }
}
