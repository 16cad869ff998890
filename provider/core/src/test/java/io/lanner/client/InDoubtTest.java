package io.lanner.client;

import static io.lanner.testing.Xids.assertXaError;
import static io.lanner.testing.Xids.xid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.InDoubt;
import io.lanner.api.Message;
import io.lanner.api.QueueProperties;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import io.lanner.api.Transaction;
import io.lanner.spi.session.BranchId;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InDoubtTest extends ApiFixture {
    private static final BranchId XID = xid("doubt");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDecisionByHandIsReportedAcrossRestartsUntilItIsForgotten(boolean commit) throws XAException {
        send("old");
        prepare(() -> {
            now(Read.receive());
            send("new");
        });
        restart();
        assertThat(manager.inDoubt())
                .extracting(InDoubt::xid, InDoubt::state, InDoubt::sent, InDoubt::received)
                .containsExactly(tuple(XID.toString(), InDoubt.State.PREPARED, 1, 1));

        if (commit) {
            manager.commitInDoubt(XID.toString());
        } else {
            manager.rollBackInDoubt(XID.toString());
        }
        restart();

        assertThat(drainTexts("orders")).containsExactly(commit ? "new" : "old");
        XAResource resource = manager.xaResource();
        int outcome = commit ? XAException.XA_HEURCOM : XAException.XA_HEURRB;
        assertThat(resource.recover(XAResource.TMSTARTRSCAN)).containsExactly(XID);
        assertXaError(outcome, () -> resource.commit(XID, false));
        assertXaError(outcome, () -> resource.rollback(XID));
        resource.forget(XID);
        restart();
        assertThat(manager.inDoubt()).isEmpty();
    }

    @Test
    void onlyAPreparedBranchCanBeDecided() throws XAException {
        manager.xaResource().start(XID, XAResource.TMNOFLAGS);

        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, () -> manager.commitInDoubt(XID.toString()));
        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, () -> manager.forgetInDoubt(XID.toString()));
        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, () -> manager.rollBackInDoubt("1:00:"));
        assertFails(ErrorCode.MQ_ERROR_INVALID_PARAMETER, () -> manager.commitInDoubt("1:0"));
    }

    @Test
    void aDeletedQueueKeepsItsNameAndDeadLetterQueueForADeliveryThatOutlivesIt() throws XAException {
        manager.update("orders", QueueProperties.NONE.withDeadLetterQueue("failed"));
        sender.send(Message.of("held").withAdminQueue("admin").withDeadLetter(true));
        manager.xaResource().start(XID, XAResource.TMNOFLAGS);
        now(Read.receive());
        orders.purge();
        manager.delete("orders");

        disconnect();
        manager = Lanner.connect(url());

        ReceivedMessage dead =
                manager.open("failed", Access.RECEIVE).receive(PATIENCE).orElseThrow();
        assertThat(dead.deadLetter().orElseThrow().queue()).isEqualTo("orders");
        assertThat(drain("admin").get(0).message().responseQueue()).contains("orders");
        for (int restarts = 0; restarts < 2; restarts++) {
            disconnect();
            manager = Lanner.connect(url());
        }
        assertThat(manager.info().bytes()).isZero();
    }

    @Test
    void aPurgeThatOutlivesItsQueueDoesNotStopAStart() throws XAException {
        send("held");
        prepare(() -> now(Read.receive()));
        orders.purge();
        manager.xaResource().commit(XID, false);
        manager.delete("orders");
        disconnect();

        manager = Lanner.connect(url());

        assertThat(manager.exists("orders")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMessageThatIsBeingMovedCountsOnce(boolean commit) throws XAException {
        send("moving");
        long bytes = orders.refresh().bytes();
        long id = orders.peek(PATIENCE).orElseThrow().lookupId();

        prepare(() -> orders.move(id, manager.open("orders;held", Access.MOVE), Transaction.CURRENT));
        assertThat(orders.refresh().bytes()).isEqualTo(bytes);
        restart();
        assertThat(orders.refresh().bytes()).isEqualTo(bytes);
        if (commit) {
            manager.xaResource().commit(XID, false);
        } else {
            manager.xaResource().rollback(XID);
        }
        assertThat(orders.refresh().bytes()).isEqualTo(bytes);
        restart();

        assertThat(orders.refresh().bytes()).isEqualTo(bytes);
        assertThat(drainTexts(commit ? "orders;held" : "orders")).containsExactly("moving");
        assertThat(manager.info().bytes()).isZero();
    }

    private void prepare(Runnable work) throws XAException {
        XAResource resource = manager.xaResource();
        resource.start(XID, XAResource.TMNOFLAGS);
        work.run();
        resource.end(XID, XAResource.TMSUCCESS);
        resource.prepare(XID);
    }
}
