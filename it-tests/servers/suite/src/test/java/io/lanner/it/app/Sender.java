package io.lanner.it.app;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.transaction.UserTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** An application's way to Lanner, with transactions that the tests control. */
@ApplicationScoped
public class Sender {
    /** Work that may throw. */
    public interface Job {
        void run() throws Exception;
    }

    @Inject
    @JMSConnectionFactory("lanner/ConnectionFactory")
    private JMSContext jms;

    @Resource
    private UserTransaction transaction;

    @SuppressWarnings("BanJNDI") // The names are the tests' own.
    public static <T> T lookUp(String name, Class<T> type) throws NamingException {
        return type.cast(InitialContext.doLookup(name));
    }

    public static ConnectionFactory factory() throws NamingException {
        return lookUp("lanner/ConnectionFactory", ConnectionFactory.class);
    }

    public UserTransaction transaction() {
        return transaction;
    }

    public void commit(Job job) throws Exception {
        transaction.begin();
        try {
            job.run();
        } catch (Exception | AssertionError e) {
            transaction.rollback();
            throw e;
        }
        transaction.commit();
    }

    public void rollBack(Job job) throws Exception {
        transaction.begin();
        try {
            job.run();
        } finally {
            transaction.rollback();
        }
    }

    /** Sends through the injected context, in the caller's transaction if there is one. */
    public void send(String queue, String text, int deliveryMode, Map<String, Object> properties) {
        JMSProducer producer = jms.createProducer().setDeliveryMode(deliveryMode);
        properties.forEach(producer::setProperty);
        producer.send(jms.createQueue(queue), text);
    }

    public void send(String queue, String text) {
        send(queue, text, DeliveryMode.PERSISTENT, Map.of());
    }

    /** Returns once everything that was committed to the results queue before has been delivered. */
    public void flushResults() throws InterruptedException {
        String marker = UUID.randomUUID().toString();
        send("results", marker);
        Sightings.next(marker);
    }

    /** Receives all that a queue holds. */
    public List<String> drain(String queue) {
        List<String> texts = new ArrayList<>();
        try (JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue))) {
            for (String text = consumer.receiveBodyNoWait(String.class);
                    text != null;
                    text = consumer.receiveBodyNoWait(String.class)) {
                texts.add(text);
            }
        }
        return texts;
    }
}
