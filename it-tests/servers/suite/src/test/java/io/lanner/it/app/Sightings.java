package io.lanner.it.app;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** What the beans have been given, by the text of the message. Tests use texts of their own, so they do not meet. */
public final class Sightings {
    /** One delivery to a bean. */
    public record Sighting(
            String queue,
            int deliveryMode,
            int deliveryCount,
            boolean redelivered,
            Map<String, Object> properties,
            String thread) {}

    private static final Map<String, BlockingQueue<Sighting>> BY_TEXT = new ConcurrentHashMap<>();

    private Sightings() {}

    /** Waits for the next delivery of a text. */
    public static Sighting next(String text) throws InterruptedException {
        Sighting sighting = of(text).poll(60, SECONDS);
        if (sighting == null) {
            throw new AssertionError("No bean was given '" + text + "'");
        }
        return sighting;
    }

    public static int unread(String text) {
        return of(text).size();
    }

    static void record(String queue, Message message) throws JMSException {
        Map<String, Object> properties = new HashMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            properties.put(name, message.getObjectProperty(name));
        }
        int count = message.getIntProperty("JMSXDeliveryCount");
        String thread = Thread.currentThread().getName();
        of(message.getBody(String.class))
                .add(new Sighting(
                        queue, message.getJMSDeliveryMode(), count, message.getJMSRedelivered(), properties, thread));
    }

    private static BlockingQueue<Sighting> of(String text) {
        return BY_TEXT.computeIfAbsent(text, unused -> new LinkedBlockingQueue<>());
    }
}
