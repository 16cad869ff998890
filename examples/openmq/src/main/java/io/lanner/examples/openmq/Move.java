package io.lanner.examples.openmq;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Moves a queue's messages from OpenMQ to Lanner. Each is on Lanner's disk before OpenMQ lets go of it. */
public final class Move {
    private static final long QUIET_MS = 2000;

    private Move() {}

    /** Takes OpenMQ's host and port, Lanner's URL, and the queue's name. */
    public static void main(String[] args) throws JMSException, ReflectiveOperationException {
        try (var lanner =
                        new LannerConnectionFactory(args[1] + (args[1].contains("?") ? "&" : "?") + "autoCreate=true");
                JMSContext from = openMq(args[0]).createContext(JMSContext.CLIENT_ACKNOWLEDGE);
                JMSContext to = lanner.createContext()) {
            JMSConsumer source = from.createConsumer(from.createQueue(args[2]));
            long moved = 0;
            for (Message message = source.receive(QUIET_MS); message != null; message = source.receive(QUIET_MS)) {
                long expiry = message.getJMSExpiration();
                to.createProducer()
                        .setPriority(message.getJMSPriority())
                        .setTimeToLive(expiry == 0 ? 0 : Math.max(1, expiry - System.currentTimeMillis()))
                        .send(to.createQueue(args[2]), message);
                message.acknowledge();
                moved++;
            }
            System.out.println("Messages moved: " + moved);
        }
    }

    /** OpenMQ's client comes with Payara, and is on the class path only when this runs. */
    private static ConnectionFactory openMq(String address) throws ReflectiveOperationException {
        Class<? extends ConnectionFactory> type =
                Class.forName("com.sun.messaging.ConnectionFactory").asSubclass(ConnectionFactory.class);
        ConnectionFactory factory = type.getConstructor().newInstance();
        type.getMethod("setProperty", String.class, String.class).invoke(factory, "imqAddressList", address);
        return factory;
    }
}
