package io.lanner.ra;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.message.LannerQueue;
import jakarta.jms.ConnectionFactory;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnectionFactory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A factory that a stateful bean keeps while it is passivated. */
class PassivationTest extends RemoteFixture {
    /** Survives serialization, as Payara's does. */
    private record Unpooled() implements ConnectionManager {
        @Override
        public Object allocateConnection(ManagedConnectionFactory factory, ConnectionRequestInfo request)
                throws ResourceException {
            return factory.createManagedConnection(null, request).getConnection(null, request);
        }
    }

    @AfterEach
    void clearTheServersUrl() {
        System.clearProperty("lanner.url");
    }

    @Test
    void itsCopyUsesTheSameAdapterAndHoldsNoPassword() throws Exception {
        startAdapter("memory:another");
        byte[] passivated = passivate(startAdapter(remoteUrl()));

        assertThat(new String(passivated, ISO_8859_1)).doesNotContain(SECRET);
        assertSends(activate(passivated));
    }

    @Test
    void itOutlastsARestartOfAnAdapterThatUsesTheServersUrl() throws Exception {
        System.setProperty("lanner.url", remoteUrl());
        LannerResourceAdapter before = startAdapter("");
        byte[] passivated = passivate(before);
        before.stop();
        startAdapter("memory:another");
        startAdapter("");

        assertSends(activate(passivated));
    }

    @Test
    void itNeverLeadsToAnotherQueueManager() throws Exception {
        System.setProperty("lanner.url", remoteUrl());
        startAdapter("");
        LannerResourceAdapter own = startAdapter("memory:own");
        byte[] passivated = passivate(own);
        own.stop();

        assertThatThrownBy(activate(passivated)::createConnection).hasMessageContaining("not running");
    }

    private void assertSends(ConnectionFactory factory) {
        manager.create("orders");
        factory.createContext().createProducer().send(new LannerQueue("orders"), "order");
        assertThat(manager.refresh("orders").messages()).isOne();
    }

    private static byte[] passivate(LannerResourceAdapter adapter) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new FakePool(adapter).managed.createConnectionFactory(new Unpooled()));
        }
        return bytes.toByteArray();
    }

    private static ConnectionFactory activate(byte[] bytes) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (ConnectionFactory) in.readObject();
        }
    }
}
