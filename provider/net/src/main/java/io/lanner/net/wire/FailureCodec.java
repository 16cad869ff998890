package io.lanner.net.wire;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BusyException;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.Arrays;

/** A call's failures as they cross the wire: {@code kind:1 code:4 message:string}. */
public final class FailureCodec {
    public static final Codec<RuntimeException> CODEC = new Codec<>(FailureCodec::write, FailureCodec::read);

    private static final byte REFUSED = 0;
    private static final byte DENIED = 1;
    private static final byte UNREACHABLE = 2;
    private static final byte BRANCH = 3;
    private static final byte BUSY = 4;

    /** A message may quote what it refuses, which can be as large as a frame. */
    private static final int MAX_MESSAGE_LENGTH = 1000;

    private FailureCodec() {}

    private static void write(ByteBuf out, RuntimeException failure) {
        if (failure instanceof MessageQueueException refusal) {
            out.writeByte(kindOf(refusal)).writeInt(refusal.errorCode().code());
        } else {
            out.writeByte(BRANCH).writeInt(((BranchException) failure).xaCode());
        }
        String message = String.valueOf(failure.getMessage());
        Codec.STRING.write(out, message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH)));
    }

    private static byte kindOf(MessageQueueException refusal) {
        if (refusal instanceof DeniedException) {
            return DENIED;
        }
        if (refusal instanceof BusyException) {
            return BUSY;
        }
        return refusal instanceof UnreachableException ? UNREACHABLE : REFUSED;
    }

    private static RuntimeException read(ByteBuf in) {
        byte kind = in.readByte();
        int code = in.readInt();
        String message = Codec.STRING.read(in);
        return switch (kind) {
            case REFUSED -> errorCode(code).because(message);
            case DENIED -> new DeniedException(message);
            case UNREACHABLE -> new UnreachableException(message, null);
            case BUSY -> new BusyException(message);
            case BRANCH -> new BranchException(code, message);
            default -> throw new CorruptedFrameException("There is no failure of kind " + kind);
        };
    }

    /** A newer manager may have codes that this client does not. Its message still says what is wrong. */
    private static ErrorCode errorCode(int code) {
        return Arrays.stream(ErrorCode.values())
                .filter(known -> known.code() == code)
                .findAny()
                .orElse(ErrorCode.MQ_ERROR_INVALID_PARAMETER);
    }
}
