package io.lanner.examples.quickstart;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;

/** Leaves an order in the directory {@code data}. */
public final class SendOrder {
    private SendOrder() {}

    public static void main(String[] args) {
        try (var factory = new LannerConnectionFactory("embedded:data?autoCreate=true");
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("orders"), "a leather hood");
        }
    }
}
