package io.lanner.ra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.Enlistment;
import io.lanner.jms.LannerQueue;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.TransactionRolledBackRuntimeException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import java.lang.reflect.Proxy;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The connection contract, with a pool of one managed connection. */
class OutboundTest extends AdapterFixture {
    private final AtomicInteger borrowed = new AtomicInteger();
    private ManagedConnection pooled;
    private ConnectionFactory connections;

    @BeforeEach
    void makePool() throws ResourceException {
        client.createConsumer(orders).close();
        LannerManagedConnectionFactory managed = new LannerManagedConnectionFactory();
        managed.setResourceAdapter(adapter);
        pooled = managed.createManagedConnection(null, null);
        Object listener = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ConnectionEventListener.class},
                (proxy, method, arguments) -> borrowed.decrementAndGet());
        pooled.addConnectionEventListener((ConnectionEventListener) listener);
        connections = (ConnectionFactory) managed.createConnectionFactory((ignored, request) -> {
            borrowed.incrementAndGet();
            return pooled.getConnection(null, request);
        });
    }

    @Test
    void aContainersLocalTransactionCommitsAndRollsBack() throws ResourceException {
        LocalTransaction transaction = pooled.getLocalTransaction();
        JMSProducer producer = connections.createContext().createProducer();

        transaction.begin();
        producer.send(orders, "undone");
        transaction.rollback();
        transaction.begin();
        producer.send(orders, "done");
        assertThat(receiveNoWait()).isNull();
        transaction.commit();

        assertThat(receiveNoWait()).isEqualTo("done");
        assertThat(receiveNoWait()).isNull();
        assertThat(borrowed).hasValue(0);
    }

    @Test
    void aFailedTransactionsOwnerIsRefusedAndTheNextBorrowerIsNot() throws Exception {
        XAResource resource = pooled.getXAResource();
        Xid xid = FakeContainer.newXid();
        JMSProducer producer = connections.createContext().createProducer();
        resource.start(xid, XAResource.TMNOFLAGS);
        ExecutorService reaper = Executors.newSingleThreadExecutor();
        reaper.submit(() -> {
                    resource.end(xid, XAResource.TMFAIL);
                    resource.rollback(xid);
                    return null;
                })
                .get();
        reaper.shutdown();

        assertThatThrownBy(() -> producer.send(orders, "too late"))
                .isInstanceOf(TransactionRolledBackRuntimeException.class);
        pooled.cleanup();
        pooled.cleanup();
        producer.send(orders, "next");

        assertThat(receiveNoWait()).isEqualTo("next");
        assertThat(borrowed).hasValue(0);
    }

    @Test
    void cleanupInvalidatesHandles() throws ResourceException {
        Enlistment handle = (Enlistment) pooled.getConnection(null, null);

        pooled.cleanup();

        assertThatThrownBy(handle::branch).isInstanceOf(IllegalStateRuntimeException.class);
    }

    @Test
    void anAdministeredQueueIsCreatedOnFirstUseIfItHasAName() {
        AdministeredQueue queue = new AdministeredQueue();
        JMSContext context = connections.createContext();
        assertThatThrownBy(() -> context.createProducer().send(queue, "nowhere"))
                .hasMessageContaining("\"name\" property");

        queue.setName("invoices");
        context.createProducer().send(queue, "an invoice");

        assertThat(client.createConsumer(new LannerQueue("invoices")).receiveBodyNoWait(String.class))
                .isEqualTo("an invoice");
    }
}
