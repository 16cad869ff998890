package io.lanner.it.kills;

import io.lanner.it.kills.Report.Step;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;

/** Sends a lane's messages, each recoverable and outside any transaction. */
final class Sender {
    static final String NUMBER = "number";

    private final Lane lane;
    private final Session session;
    private final MessageProducer producer;
    private long next;

    Sender(Connection connection, Lane lane, long first) throws JMSException {
        this.lane = lane;
        this.session = connection.createSession();
        this.producer = session.createProducer(session.createQueue(lane.firstQueue));
        this.next = first;
    }

    long next() {
        return next;
    }

    void send() throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.setLongProperty(NUMBER, next);
        message.writeBytes(Bodies.of(lane, next));
        Report.of(Step.SENDING, lane, next).print();
        producer.send(message);
        Report.of(Step.SENT, lane, next).print();
        next++;
    }
}
