package io.lanner.it.benchmark.load;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;

/** Makes and counts one thread's messages. No other outlet uses its lanes. */
final class Outlet {
    private final Payload payload = new Payload();
    private final Counts total = new Counts(1);
    private final Counts byLane;
    private final Session session;

    Outlet(Session session, int lanes) {
        this.session = session;
        this.byLane = new Counts(lanes);
    }

    Message next(int lane) throws JMSException {
        return next(lane, 0);
    }

    Message next(int lane, long dueNs) throws JMSException {
        total.getAndIncrement(0);
        return payload.write(session, lane, Math.toIntExact(byLane.getAndIncrement(lane)), dueNs);
    }

    long count() {
        return total.get(0);
    }

    long count(int lane) {
        return byLane.get(lane);
    }
}
