package io.lanner.it.benchmark.load;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import org.jspecify.annotations.Nullable;

/** Checks and counts one thread's messages. */
final class Intake {
    /** Only the end of a run waits this out. */
    private static final long POLL_MS = 100;

    private final Payload payload = new Payload();
    private final Counts total = new Counts(1);
    private final Receipts receipts;

    Intake(int sequences) {
        receipts = new Receipts(sequences);
    }

    /** Receives and checks a message, or returns null after a short wait. */
    @Nullable
    Message poll(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(POLL_MS);
        if (message != null) {
            accept(message);
        }
        return message;
    }

    /** Receives and checks a message, however long that takes. */
    Message take(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive();
        accept(message);
        return message;
    }

    void accept(Message message) throws JMSException {
        payload.read(message);
        receipts.add(payload.sequence(), payload.number());
        total.getAndIncrement(0);
    }

    /** Returns the body of the latest message. */
    Payload latest() {
        return payload;
    }

    long count() {
        return total.get(0);
    }

    Receipts receipts() {
        return receipts;
    }
}
