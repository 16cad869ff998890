package io.lanner.jms.session;

import io.lanner.spi.session.ReaderSpec;
import jakarta.jms.JMSException;

/** Which destinations a connection or session of the classic API's domain-specific kinds may use. */
public enum Domain {
    BOTH,
    QUEUES,
    TOPICS;

    void checkQueues(String method) throws JMSException {
        if (this == TOPICS) {
            throw new jakarta.jms.IllegalStateException(method + " is for queues, and this was created for topics.");
        }
    }

    void checkTopics(String method) throws JMSException {
        if (this == QUEUES) {
            throw new jakarta.jms.IllegalStateException(method + " is for topics, and this was created for queues.");
        }
    }

    void checkReader(ReaderSpec.Kind kind) throws JMSException {
        if (kind.isNamed()) {
            checkTopics("A subscription");
        }
    }
}
