package io.lanner.it.failover;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.testing.Xids;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.XAJMSContext;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Moves messages between two queues in two phases, and settles each branch as a transaction manager's recovery would. */
final class XaRelay {
    private static final int PER_BRANCH = 5;
    private static final long POLL_MS = 100;
    private static final Duration RETRY = Duration.ofMillis(50);

    private interface Completion {
        void run() throws XAException;
    }

    private final XAJMSContext jms;
    private final XAResource resource;
    private final JMSConsumer consumer;
    private final Destination target;

    XaRelay(LannerConnectionFactory factory, String source, String target) {
        this.jms = factory.createXAContext();
        this.resource = jms.getXAResource();
        this.consumer = jms.createConsumer(jms.createQueue(source));
        this.target = jms.createQueue(target);
    }

    void runWhile(BooleanSupplier running) throws XAException {
        for (long number = 0; running.getAsBoolean(); number++) {
            Xid xid = Xids.xid("relay " + number);
            if (prepare(xid)) {
                complete(() -> resource.commit(xid, false), /* mustExist= */ true, running);
            } else {
                complete(() -> resource.rollback(xid), /* mustExist= */ false, running);
            }
        }
    }

    /** Tells whether the branch is certainly prepared. */
    private boolean prepare(Xid xid) {
        try {
            resource.start(xid, XAResource.TMNOFLAGS);
            int outcome = XAResource.TMFAIL;
            try {
                moveSome();
                outcome = XAResource.TMSUCCESS;
            } finally {
                resource.end(xid, outcome);
            }
            return resource.prepare(xid) == XAResource.XA_OK;
        } catch (XAException | JMSRuntimeException lostItsManager) {
            return false;
        }
    }

    private void moveSome() {
        Message message = consumer.receive(POLL_MS);
        for (int moved = 1; message != null; moved++) {
            jms.createProducer().send(target, message);
            message = moved < PER_BRANCH ? consumer.receiveNoWait() : null;
        }
    }

    /** A prepared branch may be unknown only after a commit whose answer was lost. */
    private static void complete(Completion completion, boolean mustExist, BooleanSupplier running) throws XAException {
        for (boolean mayBeGone = !mustExist; running.getAsBoolean(); mayBeGone = true) {
            try {
                completion.run();
                return;
            } catch (XAException e) {
                if (e.errorCode == XAException.XAER_NOTA && mayBeGone) {
                    return;
                }
                if (e.errorCode != XAException.XAER_RMFAIL) {
                    throw e;
                }
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
    }
}
