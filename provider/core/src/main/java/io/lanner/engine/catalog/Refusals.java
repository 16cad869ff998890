package io.lanner.engine.catalog;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.spi.message.Address;
import java.util.Locale;

/** The refusals that queues and topics have in common. */
public final class Refusals {
    private Refusals() {}

    static MessageQueueException notFound(Address address) {
        String kind = address.isTopic() ? "Topic" : "Queue";
        String command = " run 'lanner.jar " + kind.toLowerCase(Locale.ROOT) + " create',";
        String remedy = address.isTemporary()
                ? "A temporary destination ends with the connection that created it."
                : Names.flawOf(address.name())
                        .orElse("Check the name, or create it: declare it in lanner.properties," + command
                                + " or add autoCreate=true to the URL.");
        return ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.because(kind + " '" + address + "' does not exist. " + remedy);
    }

    public static MessageQueueException notOwner(Address temporary, String action) {
        return ErrorCode.MQ_ERROR_ACCESS_DENIED.because(
                "Only the connection that created " + temporary + " can " + action + " it.");
    }
}
