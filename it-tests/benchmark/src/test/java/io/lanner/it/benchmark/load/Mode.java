package io.lanner.it.benchmark.load;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Session;

/** How messages are sent and acknowledged. */
public enum Mode {
    EXPRESS(DeliveryMode.NON_PERSISTENT, Session.AUTO_ACKNOWLEDGE, 1),
    RECOVERABLE(DeliveryMode.PERSISTENT, Session.AUTO_ACKNOWLEDGE, 1),
    TRANSACTED(DeliveryMode.PERSISTENT, Session.SESSION_TRANSACTED, 100);

    final int delivery;
    final int session;
    final int batch;

    Mode(int delivery, int session, int batch) {
        this.delivery = delivery;
        this.session = session;
        this.batch = batch;
    }

    void endBatch(Session batched) throws JMSException {
        if (session == Session.SESSION_TRANSACTED) {
            batched.commit();
        }
    }

    /** Receives up to a batch, and returns whether there was any. */
    boolean receiveBatch(Session batched, Traffic.Receiving one) throws Exception {
        int count = 0;
        while (count < batch && one.step()) {
            count++;
        }
        if (count > 0) {
            endBatch(batched);
        }
        return count > 0;
    }
}
