package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Threads that each receive, send, prepare and commit under XA. They send to the queue that they receive from, so
 * that it never runs dry and no other thread competes with them.
 */
public record XaRing(int threads) implements Workload {
    private static final String QUEUE = "ring";

    /** Enough that a consumer which prefetches always has one at hand. */
    private static final int CIRCULATING = 4000;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Site site = Topology.EMBEDDED.open(run, List.of(QUEUE));
        Traffic traffic = new Traffic(threads + 1);
        for (int sequence = 0; sequence < threads; sequence++) {
            Relay relay = new Relay(site, traffic, sequence);
            traffic.addThread("relay", relay::relayOne, relay::drain);
        }
        Prefill.send(site, traffic, QUEUE, threads, CIRCULATING);
        return traffic.measure(run, 1);
    }

    private static final class Relay {
        private final XAResource resource;
        private final MessageConsumer consumer;
        private final MessageProducer producer;
        private final Outlet outlet;
        private final Intake intake;
        private final int sequence;
        private long transactions;

        Relay(Site site, Traffic traffic, int sequence) throws JMSException {
            XASession xa = site.xaSession();
            Session session = xa.getSession();
            this.resource = xa.getXAResource();
            this.consumer = site.consumer(session, QUEUE);
            this.producer = site.producer(session, QUEUE, DeliveryMode.PERSISTENT);
            this.outlet = traffic.outlet(session);
            this.intake = traffic.intake();
            this.sequence = sequence;
        }

        void relayOne() throws JMSException, XAException {
            Xid xid = begin();
            if (intake.poll(consumer) != null) {
                producer.send(outlet.next(sequence));
            }
            commit(xid);
        }

        /** Takes what is left in one branch, since closing the consumer would put its prefetch back out of order. */
        boolean drain() throws JMSException, XAException {
            Xid xid = begin();
            boolean any = false;
            while (intake.poll(consumer) != null) {
                any = true;
            }
            commit(xid);
            return any;
        }

        private Xid begin() throws XAException {
            Xid xid = new NumberedXid(sequence, transactions++);
            resource.start(xid, XAResource.TMNOFLAGS);
            return xid;
        }

        private void commit(Xid xid) throws XAException {
            resource.end(xid, XAResource.TMSUCCESS);
            if (resource.prepare(xid) == XAResource.XA_OK) {
                resource.commit(xid, false);
            }
        }
    }

    private record NumberedXid(int thread, long number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ByteBuffer.allocate(Integer.BYTES + Long.BYTES)
                    .putInt(thread)
                    .putLong(number)
                    .array();
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }
}
