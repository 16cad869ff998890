package io.lanner.ra;

import static io.lanner.ra.AdapterFixture.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.QueueKind;
import io.lanner.jms.message.LannerQueue;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.ManagedConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.logging.Level;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The adapter with a remote queue manager that comes and goes. */
@Tag("slow")
class OutageTest extends RemoteFixture {
    private final Queue orders = new LannerQueue("orders");

    @Test
    void beansAndDefinitionsWaitForTheManagerWithOneWarning() throws Exception {
        stopManager();
        startAdapter(remoteUrl()).endpointActivation(container.endpoints(true, this::record), spec());
        // As on WildFly, each definition has an adapter of its own.
        definition("invoices", "transactional").setResourceAdapter(startAdapter(remoteUrl()));

        startManager();
        patiently().until(() -> manager.exists("orders"));
        assertThat(manager.refresh("invoices").properties().kind())
                .as("defined before the bean began")
                .isEqualTo(QueueKind.TRANSACTIONAL);
        send("orders", "late");

        assertThat(nextDelivery()).isEqualTo("late");
        assertThat(logged(Level.WARNING, "")).singleElement().asString().contains("127.0.0.1:" + port, "keep trying");
    }

    @Test
    void aBeanResumesAfterARestartAndAfterItsQueueIsDeleted() throws Exception {
        startAdapter(remoteUrl()).endpointActivation(container.endpoints(true, this::record), spec());
        // On a busy machine, the activation returns before it has signed on and created the queue.
        patiently().until(() -> manager.exists("orders"));
        stopManager();
        startManager();
        send("orders", "after the restart");
        assertThat(nextDelivery()).isEqualTo("after the restart");

        manager.delete("orders");
        patiently()
                .until(() ->
                        manager.exists("orders") && manager.refresh("orders").readers() == 15);
        send("orders", "in a new queue");
        assertThat(nextDelivery()).isEqualTo("in a new queue");
    }

    @Test
    void aBacklogCostsOneTransactionForEachMessage() throws Exception {
        manager.create("orders");
        for (int message = 0; message < 100; message++) {
            send("orders", "waiting");
        }
        startAdapter(remoteUrl()).endpointActivation(container.endpoints(true, this::record), spec());

        patiently().until(() -> deliveries.size() == 100);
        assertThat(container.deliveriesBegun).hasValue(100);
    }

    @Test
    void aManagerThatNeverAnswersHoldsUpNeitherStartNorStop() throws Exception {
        stopManager();
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            port = silent.getLocalPort();
            LannerResourceAdapter adapter = startAdapter(remoteUrl());
            for (int bean = 0; bean < 200; bean++) {
                adapter.endpointActivation(container.endpoints(true, this::record), spec());
                definition("queue" + bean, "any").setResourceAdapter(adapter);
            }
            adapter.stop();
        }

        assertThat(logged(Level.WARNING, "")).singleElement().asString().contains("has not answered");
        patiently().until(() -> clientThreads() == 0);
    }

    @Test
    void aDeploymentsOwnFaultFailsItWhereThatCanBeKnown() throws Exception {
        LannerResourceAdapter adapter = startAdapter(remoteUrl());
        LannerActivationSpec elsewhere = spec();
        elsewhere.setDestination("PRIVATE=00000000-0000-0000-0000-000000000001\\1");
        assertThatThrownBy(() -> adapter.endpointActivation(container.endpoints(true, this::record), elsewhere))
                .isInstanceOf(ResourceException.class);

        stopManager();
        LannerActivationSpec spec = spec();
        spec.setMessageSelector("colour = \"red\"");
        assertThatThrownBy(() -> adapter.endpointActivation(container.endpoints(true, this::record), spec))
                .hasMessageContaining("messageSelector");
    }

    @Test
    void callsFailWhileTheManagerIsAwayAndPooledConnectionsOutlastThat() throws Exception {
        manager.create("orders");
        FakePool pool = new FakePool(startAdapter(remoteUrl() + "&timeout=50"));
        ConnectionFactory factory = pool.factory();
        JMSProducer producer = factory.createContext().createProducer();
        stopManager();

        patiently()
                .untilAsserted(
                        () -> assertThatThrownBy(factory::createConnection).hasMessageContaining("127.0.0.1:" + port));
        assertThatThrownBy(() -> producer.send(orders, "refused")).hasMessageContaining("timeout of 50 ms");

        startManager();
        factory.createContext().close();
        XAResource resource = pool.lastLent.getXAResource();
        Xid xid = FakeContainer.newXid();
        resource.start(xid, XAResource.TMNOFLAGS);
        producer.send(orders, "accepted");
        resource.end(xid, XAResource.TMSUCCESS);
        assertThat(manager.refresh("orders").messages()).isZero();
        resource.commit(xid, true);
        assertThat(manager.refresh("orders").messages()).isOne();
        assertThat(pool.connections).hasSize(1);
    }

    @Test
    void aConnectionPooledBeforeTheManagerWasReachedJoinsLaterOnes() throws Exception {
        stopManager();
        FakePool pool = new FakePool(startAdapter(remoteUrl()));
        XAResource early = pool.managed.createManagedConnection(null, null).getXAResource();
        startManager();
        pool.factory().createContext().close();

        assertThat(early.isSameRM(
                        pool.managed.createManagedConnection(null, null).getXAResource()))
                .isTrue();
    }

    @Test
    void recoveryScansFailWhileTheManagerIsAwayAndLeaveOneConnection() throws Exception {
        LannerResourceAdapter adapter = startAdapter(remoteUrl() + "&timeout=3600000");
        FakePool pool = new FakePool(adapter);
        // More than the 10,000 sessions that a connection may have, so that one left open by each scan would show.
        for (int scan = 0; scan < 11_000; scan++) {
            assertThat(scan(pool)).isEmpty();
        }
        stopManager();

        for (int scan = 0; scan < 1000; scan++) {
            assertManagerFailure(() -> scan(pool));
        }
        assertManagerFailure(() -> adapter.getXAResources(new ActivationSpec[0])[0].recover(XAResource.TMSTARTRSCAN));
        patiently().until(() -> clientThreads() == 1);
    }

    @Test
    void aForgottenContextIsClosedAtTheManagerOnceItIsCollected() throws Exception {
        manager.create("orders");
        ConnectionFactory factory = new FakePool(startAdapter(remoteUrl())).factory();
        JMSContext forgotten = factory.createContext();
        forgotten.createConsumer(orders).receiveNoWait();
        assertThat(manager.refresh("orders").readers()).isOne();
        forgotten.getSessionMode();
        forgotten = null;

        patiently().until(() -> {
            System.gc();
            factory.createContext().close();
            return manager.refresh("orders").readers() == 0;
        });
    }

    private static Xid[] scan(FakePool pool) throws ResourceException, XAException {
        ManagedConnection connection = pool.managed.createManagedConnection(null, null);
        try {
            return connection.getXAResource().recover(XAResource.TMSTARTRSCAN);
        } finally {
            connection.destroy();
        }
    }

    private static void assertManagerFailure(AutoCloseable call) {
        assertThatThrownBy(call::close)
                .isInstanceOfSatisfying(
                        XAException.class, e -> assertThat(e.errorCode).isEqualTo(XAException.XAER_RMFAIL));
    }

    /** Each connection to a manager has a thread. */
    private static long clientThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("lanner-net-client"))
                .count();
    }

    private static AdministeredQueue definition(String name, String kind) {
        AdministeredQueue queue = new AdministeredQueue();
        queue.setName(name);
        queue.setKind(kind);
        return queue;
    }
}
