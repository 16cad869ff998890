package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.spi.message.Address;
import java.util.Locale;

/** The refusals that queues and topics have in common. */
final class Refusals {
    private Refusals() {}

    static MessageQueueException notFound(Address address) {
        String kind = address.isTopic() ? "Topic" : "Queue";
        String command = " run 'lanner.jar " + kind.toLowerCase(Locale.ROOT) + " create',";
        String remedy = address.isTemporary()
                ? "A temporary destination ends with the connection that created it."
                : Names.flawOf(address.name())
                        .orElse("Check the name, or create it: declare it in lanner.properties," + command
                                + " or add autoCreate=true to the URL.");
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, kind + " '" + address + "' does not exist. " + remedy);
    }

    static MessageQueueException notOwner(Address temporary, String action) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_ACCESS_DENIED,
                "Only the connection that created " + temporary + " can " + action + " it.");
    }

    static MessageQueueException deleted(Queue queue) {
        return ErrorCode.MQ_ERROR_QUEUE_DELETED.because("Queue '" + queue.address + "' has been deleted.");
    }
}
