package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.Site;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;

/** Puts recoverable messages into a queue before a run starts. */
final class Prefill {
    private static final int PER_COMMIT = 1000;

    private Prefill() {}

    static void send(Site site, Traffic traffic, String queue, int sequence, int messages) throws JMSException {
        try (Session session = site.sendingSession(Session.SESSION_TRANSACTED)) {
            MessageProducer producer = site.producer(session, queue, DeliveryMode.PERSISTENT);
            Outlet outlet = traffic.outlet(session);
            for (int sent = 1; sent <= messages; sent++) {
                producer.send(outlet.next(sequence));
                if (sent % PER_COMMIT == 0 || sent == messages) {
                    session.commit();
                }
            }
        }
    }
}
