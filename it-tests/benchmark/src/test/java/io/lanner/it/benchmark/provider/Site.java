package io.lanner.it.benchmark.provider;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Running brokers, as their clients see them. Each session has a connection of its own, which is never closed. */
public final class Site {
    private final Factories sending;
    private final Factories receiving;
    private final UnaryOperator<String> nameToSendTo;

    /** Artemis closes a connection that has become garbage. */
    private final List<Connection> inUse = new ArrayList<>();

    Site(Factories factories) {
        this(factories, factories, UnaryOperator.identity());
    }

    Site(Factories sending, Factories receiving, UnaryOperator<String> nameToSendTo) {
        this.sending = sending;
        this.receiving = receiving;
        this.nameToSendTo = nameToSendTo;
    }

    public Session sendingSession(int mode) throws JMSException {
        return started(sending.plain().createConnection()).createSession(mode);
    }

    public Connection receivingConnection() throws JMSException {
        return receiving.plain().createConnection();
    }

    public Session receivingSession(int mode) throws JMSException {
        return started(receivingConnection()).createSession(mode);
    }

    public XASession xaSession() throws JMSException {
        return started(receiving.xa().createXAConnection()).createXASession();
    }

    public MessageProducer producer(Session session, String queue, int deliveryMode) throws JMSException {
        MessageProducer producer = session.createProducer(session.createQueue(nameToSendTo.apply(queue)));
        producer.setDeliveryMode(deliveryMode);
        return producer;
    }

    public MessageConsumer consumer(Session session, String queue) throws JMSException {
        return session.createConsumer(session.createQueue(queue));
    }

    private <C extends Connection> C started(C connection) throws JMSException {
        inUse.add(connection);
        connection.start();
        return connection;
    }
}
