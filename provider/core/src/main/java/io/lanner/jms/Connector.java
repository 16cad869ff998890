package io.lanner.jms;

import io.lanner.api.Delivery;
import io.lanner.spi.Manager;
import io.lanner.spi.Port;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What lies behind a connection factory: a hold on the queue manager that a URL names, and the connections made to it.
 * Public for the resource adapter and the command line, not for applications. Thread-safe.
 */
public final class Connector implements AutoCloseable {
    private final FactoryUrl url;

    /** Weak, because an application server's pool does not close a connection that an application forgot. */
    private final Set<LannerConnection> connections = Collections.newSetFromMap(new WeakHashMap<>());

    private @Nullable Manager manager;
    private boolean closed;

    public Connector(String url) {
        this.url = Errors.unchecked(() -> Errors.translate(() -> FactoryUrl.parse(url)));
    }

    /** Opens a port of the caller's own, which starts an embedded manager if it is not running. */
    public synchronized Port openPort() throws JMSException {
        if (closed) {
            throw new jakarta.jms.IllegalStateException("The connection factory is closed.");
        }
        if (manager == null) {
            manager = Errors.translate(url.manager());
        }
        Manager held = manager;
        return Errors.translate(() -> held.connect(url.credentials()));
    }

    public Connection connect(Container container) throws JMSException {
        return connect(container, Domain.BOTH);
    }

    public JMSContext createContext(Container container, int sessionMode) {
        return Errors.unchecked(() -> {
            SessionMode mode = SessionMode.of(sessionMode);
            return new LannerContext(connect(container, Domain.BOTH), mode);
        });
    }

    /** Opens one line of delivery to a message-driven bean. Its destination is created if it is missing.
     * An extra one gets nothing from a transactional queue. */
    public Inbox openInbox(Inbox.Source source, boolean extra) throws JMSException {
        LannerConnection connection =
                register(new LannerConnection(this, openPort(), Container.NONE, Domain.BOTH), source.clientId());
        try {
            return new Inbox(connection, source, extra);
        } catch (JMSException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    synchronized LannerConnection connect(Container container, Domain domain) throws JMSException {
        return register(new LannerConnection(this, openPort(), container, domain), container.clientId());
    }

    synchronized LannerXaConnection connectXa(Domain domain) throws JMSException {
        return register(new LannerXaConnection(this, openPort(), domain), null);
    }

    public boolean autoCreates() {
        return url.autoCreate();
    }

    public Delivery defaultDelivery() {
        return url.defaultDeliveryMode() == DeliveryMode.PERSISTENT ? Delivery.RECOVERABLE : Delivery.EXPRESS;
    }

    FactoryUrl url() {
        return url;
    }

    synchronized void forget(LannerConnection connection) {
        connections.remove(connection);
    }

    @Override
    public void close() {
        List<LannerConnection> open;
        Manager held;
        synchronized (this) {
            open = List.copyOf(connections);
            Errors.uncheckedRun(() -> {
                for (LannerConnection connection : open) {
                    connection.checkNotInCallback("close the connection factory");
                }
            });
            closed = true;
            held = manager;
            manager = null;
        }
        try (held) {
            open.forEach(connection -> Errors.uncheckedRun(connection::close));
        }
    }

    private synchronized <C extends LannerConnection> C register(C connection, @Nullable String clientId)
            throws JMSException {
        String id = clientId != null ? clientId : url.clientId();
        if (id != null && !id.isEmpty()) {
            connection.identify(id, false);
        }
        connections.add(connection);
        return connection;
    }
}
