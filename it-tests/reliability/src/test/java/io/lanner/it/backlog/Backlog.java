package io.lanner.it.backlog;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Numbered, recoverable messages of 1 KiB in one queue, through nothing but standard JMS. */
record Backlog(int messages, int perTransaction) {
    static final int BODY_BYTES = 1024;
    static final String QUEUE = "backlog";

    private static final long PATIENCE_MS = 120_000;

    void fill(Connection connection) throws JMSException {
        try (Session session = connection.createSession(Session.SESSION_TRANSACTED)) {
            MessageProducer producer = session.createProducer(session.createQueue(QUEUE));
            byte[] body = noise();
            for (int number = 1; number <= messages; number++) {
                BytesMessage message = session.createBytesMessage();
                message.writeBytes(stamp(body, number));
                producer.send(message);
                commitIfDue(session, number);
            }
        }
    }

    /** Fails unless the queue holds exactly what {@link #fill} sent, in order. */
    void drain(Connection connection) throws JMSException {
        try (Session session = connection.createSession(Session.SESSION_TRANSACTED)) {
            MessageConsumer consumer = session.createConsumer(session.createQueue(QUEUE));
            connection.start();
            byte[] body = noise();
            for (int number = 1; number <= messages; number++) {
                Message message = consumer.receive(PATIENCE_MS);
                byte[] expected = stamp(body, number);
                if (message == null || !Arrays.equals(message.getBody(byte[].class), expected)) {
                    throw new IllegalStateException("Message " + number + " is missing, changed or out of order");
                }
                commitIfDue(session, number);
            }
            if (consumer.receiveNoWait() != null) {
                throw new IllegalStateException("The queue holds more than " + messages + " messages");
            }
        }
    }

    private void commitIfDue(Session session, int number) throws JMSException {
        if (number % perTransaction == 0 || number == messages) {
            session.commit();
        }
    }

    private static byte[] noise() {
        byte[] bytes = new byte[BODY_BYTES];
        new SplittableRandom(0).nextBytes(bytes);
        return bytes;
    }

    private static byte[] stamp(byte[] body, int number) {
        ByteBuffer.wrap(body).putInt(number);
        return body;
    }
}
