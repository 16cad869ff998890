package io.lanner.examples.quickstart;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;

/** Leaves an invoice for MSMQ on the machine {@code win}, which {@code data/lanner.properties} must name as a peer. */
public final class SendToWindows {
    private SendToWindows() {}

    public static void main(String[] args) {
        try (var factory = new LannerConnectionFactory("embedded:data");
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("DIRECT=HTTP://win/msmq/private$/invoices"), "a leather hood");
        }
    }
}
