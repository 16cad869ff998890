package io.lanner.examples.quickstart;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;

/** Sends an order as the user {@code shop}. Takes the HOST:PORT of a queue manager, and the password. */
public final class SendRemotely {
    private SendRemotely() {}

    public static void main(String[] args) {
        String address = args[0];
        String password = args[1];
        try (var factory = new LannerConnectionFactory("lanner://" + address + "?autoCreate=true");
                JMSContext jms = factory.createContext("shop", password)) {
            jms.createProducer().send(jms.createQueue("orders"), "a leather hood");
        }
    }
}
