package io.lanner.net;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.BranchException;
import io.lanner.support.Causes;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.DecoderException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.Objects;

/** The port's failures as they cross the wire: {@code kind:1 code:4 message:string}. */
public final class Failures {
    static final Codec<RuntimeException> CODEC = new Codec<>(Failures::write, Failures::read);

    private static final Logger LOG = System.getLogger(Failures.class.getName());
    private static final byte REFUSED = 0;
    private static final byte DENIED = 1;
    private static final byte UNREACHABLE = 2;
    private static final byte BRANCH = 3;

    /** A message may quote what it refuses, which can be as large as a frame. */
    private static final int MAX_MESSAGE_LENGTH = 1000;

    private Failures() {}

    /** Returns what a client is told of a failure. One that is a bug is logged here, and not described to the client. */
    public static RuntimeException forClient(Throwable failure) {
        Throwable cause = Causes.of(failure);
        if (cause instanceof MessageQueueException || cause instanceof BranchException) {
            return (RuntimeException) cause;
        }
        if (cause instanceof IllegalArgumentException) {
            return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(String.valueOf(cause.getMessage()));
        }
        LOG.log(Level.ERROR, "A remote client's call failed unexpectedly", cause);
        return ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because(
                "The queue manager failed unexpectedly. Its log says how.");
    }

    /** Returns a failure's message, or its root cause's, as a sentence. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        if (failure instanceof DecoderException && cause != null) {
            return describe(cause);
        }
        String text = Objects.toString(failure.getMessage(), failure.getClass().getSimpleName());
        return text.endsWith(".") ? text : text + ".";
    }

    /** Makes what another machine has said fit for a log. */
    public static String oneLine(String text, int maxLength) {
        return text.substring(0, Math.min(text.length(), maxLength))
                .replaceAll("\\p{Cntrl}", " ")
                .strip();
    }

    public static MessageQueueException closed(String what) {
        return ErrorCode.MQ_ERROR_INVALID_HANDLE.because("The " + what + " is closed.");
    }

    static UnreachableException outcomeUnknown(Throwable why) {
        return new UnreachableException(
                "The outcome is unknown: the call may or may not have taken effect. " + describe(why), why);
    }

    static MessageQueueException rolledBack() {
        return ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE.because(
                "The connection to the queue manager was lost, so the transaction is rolled back and its messages are delivered again.");
    }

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
