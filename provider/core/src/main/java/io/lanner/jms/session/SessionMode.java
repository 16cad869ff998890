package io.lanner.jms.session;

import io.lanner.api.ErrorCode;
import jakarta.jms.JMSException;
import jakarta.jms.Session;

/** How a session settles what it receives, outside a global transaction. */
public enum SessionMode {
    TRANSACTED(Session.SESSION_TRANSACTED),
    AUTO(Session.AUTO_ACKNOWLEDGE),
    CLIENT(Session.CLIENT_ACKNOWLEDGE),

    /** As {@link #AUTO}, but a remote consumer reports its acknowledgments in batches. */
    DUPS_OK(Session.DUPS_OK_ACKNOWLEDGE);

    final int constant;

    SessionMode(int constant) {
        this.constant = constant;
    }

    public static SessionMode of(int constant) throws JMSException {
        for (SessionMode mode : values()) {
            if (mode.constant == constant) {
                return mode;
            }
        }
        throw new JMSException(
                constant
                        + " is not a session mode. Use AUTO_ACKNOWLEDGE, CLIENT_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE or SESSION_TRANSACTED.",
                ErrorCode.MQ_ERROR_INVALID_PARAMETER.name());
    }

    boolean acknowledgesByItself() {
        return this == AUTO || this == DUPS_OK;
    }
}
