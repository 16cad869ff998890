package io.lanner.examples.quickstart;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;

/** Leaves an order for the machine {@code b}, which {@code data/lanner.properties} must name as a peer. */
public final class ForwardOrder {
    private ForwardOrder() {}

    public static void main(String[] args) {
        try (var factory = new LannerConnectionFactory("embedded:data");
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("b\\private$\\orders"), "a leather hood");
        }
    }
}
