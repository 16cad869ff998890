package io.lanner.console;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import io.lanner.api.MessageQueueException;

/** Why a request gets no answer, with its HTTP status. */
final class Refusal extends RuntimeException {
    final int status;

    Refusal(int status, String message) {
        super(message);
        this.status = status;
    }

    static Refusal of(MessageQueueException failure) {
        int status = switch (failure.errorCode()) {
            case MQ_ERROR_ACCESS_DENIED -> HTTP_FORBIDDEN;
            case MQ_ERROR_QUEUE_NOT_FOUND, MQ_ERROR_MESSAGE_NOT_FOUND -> HTTP_NOT_FOUND;
            case MQ_ERROR_SERVICE_NOT_AVAILABLE, MQ_ERROR_MESSAGE_STORAGE_FAILED -> HTTP_UNAVAILABLE;
            default -> HTTP_BAD_REQUEST;
        };
        return new Refusal(status, String.valueOf(failure.getMessage()));
    }

    static Refusal notFound() {
        return new Refusal(HTTP_NOT_FOUND, "There is nothing at this address.");
    }
}
