package io.lanner.jms;

import static io.lanner.testing.Xids.assertXaError;
import static io.lanner.testing.Xids.xid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMRESUME;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.TMSUSPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.testing.Deployment;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TransactionInProgressRuntimeException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XaTest extends JmsFixture {
    private static final Xid A = xid("a");
    private static final Xid B = xid("b");

    private XAJMSContext context;
    private XAResource resource;

    @BeforeEach
    void openContext() throws JMSException {
        // An XA call does not wait for a connection, as a transaction manager has its own retries.
        holdCuts();
        context = factory.createXAContext();
        resource = context.getXAResource();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBranchCommitsInOnePhaseOrTwo(boolean onePhase) throws Exception {
        send("in");
        resource.start(A, TMNOFLAGS);
        context.createConsumer(queue).receiveNoWait();
        context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT).send(queue, "out");
        resource.end(A, TMSUCCESS);
        if (!onePhase) {
            assertThat(resource.prepare(A)).isEqualTo(XAResource.XA_OK);
        }
        assertThat(drain()).isEmpty();

        resource.commit(A, onePhase);
        restart();

        Message out = session.createConsumer(queue).receiveNoWait();
        assertThat(text(out)).isEqualTo("out");
        assertThat(out.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(drain()).isEmpty();
    }

    @Test
    void aBranchThatDidNothingIsReadOnly() throws XAException {
        resource.start(A, TMNOFLAGS);
        resource.end(A, TMSUCCESS);

        assertThat(resource.prepare(A)).isEqualTo(XAResource.XA_RDONLY);
        assertXaError(XAException.XAER_NOTA, () -> resource.commit(A, false));
    }

    @Test
    void twoSessionsJoinOneBranch() throws Exception {
        XAJMSContext second = factory.createXAContext();
        assertThat(second.getXAResource().isSameRM(resource)).isTrue();
        resource.start(A, TMNOFLAGS);
        second.getXAResource().start(A, TMJOIN);
        sendInBranch("first");
        second.createProducer().send(queue, "second");

        resource.end(A, TMSUCCESS);
        assertXaError(XAException.XAER_PROTO, () -> resource.commit(A, true));
        second.getXAResource().end(A, TMSUCCESS);
        second.getXAResource().end(A, TMSUCCESS);
        resource.commit(A, true);

        assertThat(drain()).containsExactly("first", "second");
    }

    @Test
    void anotherQueueManagerIsAnotherResourceManager(@TempDir Path elsewhere) throws XAException {
        try (var second = new Deployment(elsewhere);
                var other = new LannerConnectionFactory(second.url())) {
            assertThat(other.createXAContext().getXAResource().isSameRM(resource))
                    .isFalse();
        }
    }

    @Test
    void aSuspendedBranchIsUntouchedByAnother() throws Exception {
        resource.start(A, TMNOFLAGS);
        sendInBranch("a1");
        resource.end(A, TMSUSPEND);
        sendInBranch("outside");
        resource.start(B, TMNOFLAGS);
        sendInBranch("b");
        resource.end(B, TMSUCCESS);
        resource.rollback(B);
        resource.start(A, TMRESUME);
        resource.start(A, TMRESUME);
        sendInBranch("a2");
        resource.end(A, TMSUCCESS);
        resource.commit(A, true);

        assertThat(drain()).containsExactly("outside", "a1", "a2");
    }

    @Test
    void failedWorkCannotCommit() throws Exception {
        resource.start(A, TMNOFLAGS);
        sendInBranch("failed");
        resource.end(A, TMFAIL);

        assertXaError(XAException.XA_RBROLLBACK, () -> resource.prepare(A));
        assertThat(drain()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {TMFAIL, TMSUCCESS})
    void aWorkerWhoseBranchWasRolledBackFromUnderItCannotSend(int endFlags) throws Exception {
        resource.start(A, TMNOFLAGS);
        blockedIn(() -> {
                    resource.end(A, endFlags);
                    resource.rollback(A);
                    return null;
                })
                .get();

        assertThatThrownBy(() -> sendInBranch("would escape"))
                .isInstanceOf(TransactionRolledBackRuntimeException.class);
        assertThat(drain()).isEmpty();
    }

    @Test
    void aBranchTimesOut() throws Exception {
        send("taken");
        assertThat(resource.setTransactionTimeout(1)).isTrue();
        resource.start(A, TMNOFLAGS);
        context.createConsumer(queue).receiveNoWait();

        assertThat(text(session.createConsumer(queue).receive(PATIENCE_MS))).isEqualTo("taken");
        assertXaError(XAException.XA_RBTIMEOUT, () -> resource.end(A, TMSUCCESS));
        resource.rollback(A);
    }

    @Test
    void recoveryListsEachPreparedBranchOnceAfterARestart() throws Exception {
        for (Xid xid : List.of(A, B, xid("c"))) {
            resource.start(xid, TMNOFLAGS);
            sendInBranch(new String(xid.getGlobalTransactionId(), UTF_8));
            resource.end(xid, TMSUCCESS);
            resource.prepare(xid);
        }
        restart();
        openContext();

        assertThat(resource.recover(TMSTARTRSCAN)).containsExactlyInAnyOrder(A, B, xid("c"));
        assertThat(resource.recover(TMNOFLAGS)).isEmpty();
        assertThat(resource.recover(TMENDRSCAN)).isEmpty();
        resource.commit(B, false);
        resource.rollback(A);
        assertThat(resource.recover(TMSTARTRSCAN | TMENDRSCAN)).containsExactly(xid("c"));
        assertThat(drain()).containsExactly("b");
    }

    @Test
    void anEndedBranchOutlivesItsConnectionAndAnUnendedOneDoesNot() throws Exception {
        send("1", "2");
        resource.start(A, TMNOFLAGS);
        sendInBranch("3");
        resource.end(A, TMSUCCESS);
        resource.start(B, TMNOFLAGS);
        context.createConsumer(queue).receiveNoWait();

        context.close();
        resource.commit(A, true);

        assertThat(drain()).containsExactly("1", "2", "3");
    }

    @Test
    void illegalSequencesAreRefused() throws XAException {
        assertXaError(XAException.XAER_NOTA, () -> resource.start(A, TMJOIN));
        assertXaError(XAException.XAER_NOTA, () -> resource.rollback(A));
        assertXaError(XAException.XAER_NOTA, () -> resource.forget(A));
        assertXaError(XAException.XAER_INVAL, () -> resource.start(null, TMNOFLAGS));
        assertXaError(XAException.XAER_INVAL, () -> resource.recover(TMJOIN));
        resource.start(A, TMNOFLAGS);
        sendInBranch("work");
        assertXaError(XAException.XAER_PROTO, () -> resource.start(B, TMNOFLAGS));
        assertXaError(XAException.XAER_PROTO, () -> resource.prepare(A));
        resource.end(A, TMSUCCESS);
        assertXaError(XAException.XAER_DUPID, () -> resource.start(A, TMNOFLAGS));
        assertXaError(XAException.XAER_PROTO, () -> resource.start(A, TMRESUME));
        assertXaError(XAException.XAER_PROTO, () -> resource.commit(A, false));
        resource.prepare(A);
        assertXaError(XAException.XAER_PROTO, () -> resource.commit(A, true));
        assertXaError(XAException.XAER_PROTO, () -> resource.start(A, TMJOIN));
        assertThatThrownBy(context::commit).isInstanceOf(TransactionInProgressRuntimeException.class);
    }

    private void sendInBranch(String text) {
        context.createProducer().send(queue, text);
    }

    @Test
    void twoJoinedSessionsSuspendAndResumeAroundAnotherBranch() throws Exception {
        XAJMSContext second = factory.createXAContext();
        List<XAJMSContext> both = List.of(context, second);
        resource.start(A, TMNOFLAGS);
        second.getXAResource().start(A, TMJOIN);
        for (XAJMSContext each : both) {
            each.getXAResource().end(A, TMSUSPEND);
            each.getXAResource().start(B, each.equals(context) ? TMNOFLAGS : TMJOIN);
            each.createProducer().send(queue, "b");
            each.getXAResource().end(B, TMSUCCESS);
        }
        resource.commit(B, true);
        for (XAJMSContext each : both) {
            each.getXAResource().start(A, TMRESUME);
            each.createProducer().send(queue, "a");
            each.getXAResource().end(A, TMSUCCESS);
        }
        resource.rollback(A);

        assertThat(drain()).containsExactly("b", "b");
    }

    @Test
    void aQueueManagerThatIsGoneGivesRmFail() throws Exception {
        resource.start(A, TMNOFLAGS);
        resource.end(A, TMSUCCESS);

        factory.close();

        assertXaError(XAException.XAER_RMFAIL, () -> resource.rollback(A));
        assertXaError(XAException.XAER_RMFAIL, () -> resource.recover(TMSTARTRSCAN));
    }

    @Test
    void aListenerWhoseBranchIsDeadReportsItOnceAndHoldsNothing() throws Exception {
        BlockingQueue<JMSException> failures = new LinkedBlockingQueue<>();
        context.setExceptionListener(failures::add);
        resource.start(A, TMNOFLAGS);
        factory.createXAContext().getXAResource().rollback(A);
        send("waiting");
        context.createConsumer(queue).setMessageListener(message -> failures.add(new JMSException("delivered")));

        assertThat(next(failures)).isInstanceOf(TransactionRolledBackException.class);
        assertThat(text(session.createConsumer(queue).receive(PATIENCE_MS))).isEqualTo("waiting");
        assertThat(failures).isEmpty();
    }
}
