package io.lanner.jms.message;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.message.HeapRoom;
import io.lanner.support.Causes;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.TransactionInProgressRuntimeException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the queue manager's errors into those of Jakarta Messaging, and checked ones into unchecked. */
public final class Errors {
    public interface Call<T extends @Nullable Object> {
        T call() throws JMSException;
    }

    public interface Action {
        void run() throws JMSException;
    }

    private Errors() {}

    /** Waits for the queue manager's answer. An interrupt does not end the wait, since the outcome would then be unknown. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> answer) throws JMSException {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw toJms(e);
        }
    }

    public static <T> T translate(Supplier<T> call) throws JMSException {
        try {
            return call.get();
        } catch (MessageQueueException | CompletionException e) {
            throw toJms(e);
        }
    }

    /** Runs a step that makes a large array, as {@link HeapRoom#patiently} does. */
    static <T extends @Nullable Object> T withRoomTo(String what, Supplier<T> step) throws JMSException {
        return translate(() -> HeapRoom.patiently(what, step));
    }

    public static JMSException toJms(Throwable failure) {
        Throwable cause = Causes.of(failure);
        if (!(cause instanceof MessageQueueException refusal)) {
            return linked(new JMSException(cause.toString()), cause);
        }
        String message = refusal.getMessage();
        String code = refusal.errorCode().name();
        if (refusal instanceof DeniedException) {
            return linked(new JMSSecurityException(message, code), refusal);
        }
        if (refusal instanceof UnreachableException) {
            // Unlike a closed manager, it is no illegal state: the same call may succeed later.
            return linked(new JMSException(message, code), refusal);
        }
        JMSException translated = switch (refusal.errorCode()) {
            case MQ_ERROR_QUEUE_NOT_FOUND,
                    MQ_ERROR_QUEUE_DELETED,
                    MQ_ERROR_ILLEGAL_QUEUE_PATHNAME,
                    MQ_ERROR_ILLEGAL_FORMATNAME,
                    MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE,
                    MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    MQ_ERROR_ACCESS_DENIED -> new InvalidDestinationException(message, code);
            case MQ_ERROR_INSUFFICIENT_RESOURCES -> new ResourceAllocationException(message, code);
            case MQ_ERROR_LABEL_TOO_LONG,
                    MQ_ERROR_ILLEGAL_PROPERTY_VALUE,
                    MQ_ERROR_INSUFFICIENT_PROPERTIES,
                    MQ_ERROR_PROPERTY_NOTALLOWED -> new MessageFormatException(message, code);
            case MQ_ERROR_TRANSACTION_SEQUENCE -> new TransactionRolledBackException(message, code);
            case MQ_ERROR_INVALID_HANDLE, MQ_ERROR_SERVICE_NOT_AVAILABLE ->
                new jakarta.jms.IllegalStateException(message, code);
            default -> new JMSException(message, code);
        };
        return linked(translated, refusal);
    }

    public static <E extends JMSException> E linked(E error, Throwable cause) {
        error.initCause(cause);
        if (cause instanceof Exception exception) {
            error.setLinkedException(exception);
        }
        return error;
    }

    public static JMSException closed(String what) {
        return new jakarta.jms.IllegalStateException(
                "The " + what + " is closed.", ErrorCode.MQ_ERROR_INVALID_HANDLE.name());
    }

    public static <T extends @Nullable Object> T unchecked(Call<T> call) {
        try {
            return call.call();
        } catch (JMSException e) {
            throw toUnchecked(e);
        }
    }

    public static void uncheckedRun(Action action) {
        try {
            action.run();
        } catch (JMSException e) {
            throw toUnchecked(e);
        }
    }

    private static JMSRuntimeException toUnchecked(JMSException e) {
        String message = e.getMessage();
        String code = e.getErrorCode();
        if (e instanceof jakarta.jms.IllegalStateException) {
            return new IllegalStateRuntimeException(message, code, e);
        } else if (e instanceof InvalidClientIDException) {
            return new InvalidClientIDRuntimeException(message, code, e);
        } else if (e instanceof InvalidDestinationException) {
            return new InvalidDestinationRuntimeException(message, code, e);
        } else if (e instanceof InvalidSelectorException) {
            return new InvalidSelectorRuntimeException(message, code, e);
        } else if (e instanceof JMSSecurityException) {
            return new JMSSecurityRuntimeException(message, code, e);
        } else if (e instanceof MessageFormatException) {
            return new MessageFormatRuntimeException(message, code, e);
        } else if (e instanceof MessageNotWriteableException) {
            return new MessageNotWriteableRuntimeException(message, code, e);
        } else if (e instanceof ResourceAllocationException) {
            return new ResourceAllocationRuntimeException(message, code, e);
        } else if (e instanceof TransactionInProgressException) {
            return new TransactionInProgressRuntimeException(message, code, e);
        } else if (e instanceof TransactionRolledBackException) {
            return new TransactionRolledBackRuntimeException(message, code, e);
        }
        return new JMSRuntimeException(message, code, e);
    }
}
