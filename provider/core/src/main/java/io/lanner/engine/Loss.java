package io.lanner.engine;

import io.lanner.api.MessageClass;

/** Why a message leaves its queue without having been received or failed. */
enum Loss {
    EXPIRED(MessageClass.NACK_RECEIVE_TIMEOUT, "Its time to be received ran out."),
    PURGED(MessageClass.NACK_Q_PURGED, "Its queue was purged."),
    DELETED(MessageClass.NACK_Q_DELETED, "Its queue was deleted.");

    final MessageClass messageClass;
    final String reason;

    Loss(MessageClass messageClass, String reason) {
        this.messageClass = messageClass;
        this.reason = reason;
    }
}
