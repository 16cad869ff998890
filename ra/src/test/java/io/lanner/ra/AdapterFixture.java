package io.lanner.ra;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.resource.ResourceException;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A started adapter in a fake container, and a client of the same queue manager. */
abstract class AdapterFixture {
    final Queue orders = new LannerQueue("orders");
    final LannerResourceAdapter adapter = new LannerResourceAdapter();
    final BlockingQueue<String> deliveries = new LinkedBlockingQueue<>();

    @TempDir
    Path directory;

    FakeContainer container;
    LannerConnectionFactory factory;
    JMSContext client;

    @BeforeEach
    void start() throws ResourceException {
        container = new FakeContainer(threads());
        adapter.setUrl("embedded:" + directory);
        adapter.start(container.context());
        factory = new LannerConnectionFactory("embedded:" + directory + "?autoCreate=true");
        client = factory.createContext();
    }

    @AfterEach
    void stop() {
        adapter.stop();
        factory.close();
        container.close();
    }

    int threads() {
        return 1;
    }

    static LannerActivationSpec spec() {
        LannerActivationSpec spec = new LannerActivationSpec();
        spec.setDestination("orders");
        return spec;
    }

    void send(String text) {
        client.createProducer().send(orders, text);
    }

    /** Records a delivery as its text and its count, and returns the count. */
    int record(Message message) {
        try {
            int count = message.getIntProperty("JMSXDeliveryCount");
            deliveries.add(message.getBody(String.class) + " " + count);
            return count;
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    String nextDelivery() throws InterruptedException {
        return deliveries.poll(30, SECONDS);
    }

    String receiveNoWait() {
        try (JMSConsumer consumer = client.createConsumer(orders)) {
            return consumer.receiveBodyNoWait(String.class);
        }
    }
}
