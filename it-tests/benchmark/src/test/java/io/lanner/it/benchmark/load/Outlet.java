package io.lanner.it.benchmark.load;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;

/** Makes and counts one thread's messages. No other outlet uses its sequences. */
final class Outlet {
    private final Payload payload = new Payload();
    private final Counts total = new Counts(1);
    private final Counts bySequence;
    private final Session session;

    Outlet(Session session, int sequences) {
        this.session = session;
        this.bySequence = new Counts(sequences);
    }

    Message next(int sequence) throws JMSException {
        return next(sequence, 0);
    }

    Message next(int sequence, long dueNs) throws JMSException {
        total.getAndIncrement(0);
        return payload.write(session, sequence, Math.toIntExact(bySequence.getAndIncrement(sequence)), dueNs);
    }

    long count() {
        return total.get(0);
    }

    long count(int sequence) {
        return bySequence.get(sequence);
    }
}
