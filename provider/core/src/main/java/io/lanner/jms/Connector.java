package io.lanner.jms;

import io.lanner.api.Delivery;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.Manager;
import io.lanner.spi.session.ManagerSession;
import io.lanner.trust.CodeOrigin;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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

    /** The URL's, and the queue manager's too once that is open. */
    private volatile TrustedClasses trustedClasses;

    public Connector(String url) {
        this(url, Optional.empty());
    }

    Connector(String url, Optional<CodeOrigin> factoryMaker) {
        this.url = Errors.unchecked(() -> Errors.translate(() -> FactoryUrl.parse(url)));
        this.trustedClasses = this.url.trustedClasses().madeBy(factoryMaker);
    }

    /** Opens a port of the caller's own with the URL's credentials, as {@link #openPort(Credentials)} does. */
    public ManagerSession openPort() throws JMSException {
        return openPort(null);
    }

    /**
     * Opens a port of the caller's own, and fails if a remote manager cannot be reached now or does not admit it.
     *
     * @param credentials null for the URL's, here and in the other methods
     */
    public ManagerSession openPort(@Nullable Credentials credentials) throws JMSException {
        ManagerSession port = openPortAtOnce(credentials);
        try {
            Errors.await(port.ready());
            return port;
        } catch (JMSException e) {
            port.close();
            throw e;
        }
    }

    /** Opens a port without waiting for a remote manager. It starts an embedded one that is not running. */
    public synchronized ManagerSession openPortAtOnce(@Nullable Credentials credentials) throws JMSException {
        checkOpen();
        if (manager == null) {
            manager = Errors.translate(url.manager());
            trustedClasses = trustedClasses.with(manager.trustedClasses());
        }
        Manager held = manager;
        return Errors.translate(() -> held.connect(credentials != null ? credentials : url.credentials()));
    }

    public Connection connect(Container container, @Nullable Credentials credentials) throws JMSException {
        return connect(container, Domain.BOTH, credentials);
    }

    public JMSContext createContext(Container container, int sessionMode, @Nullable Credentials credentials) {
        return Errors.unchecked(() -> {
            SessionMode mode = SessionMode.of(sessionMode);
            return new LannerContext(connect(container, Domain.BOTH, credentials), mode);
        });
    }

    public XAConnection connectXa(Container container, @Nullable Credentials credentials) throws JMSException {
        return connectXa(container, Domain.BOTH, credentials);
    }

    public XAJMSContext createXaContext(Container container, @Nullable Credentials credentials) {
        return new LannerXaContext(Errors.unchecked(() -> connectXa(container, Domain.BOTH, credentials)));
    }

    /**
     * Opens one line of delivery to a message-driven bean. Its destination is created if it is missing. Ordered ones take
     * turns on a transactional queue.
     */
    public Inbox openInbox(Inbox.Source source, boolean ordered, @Nullable Credentials credentials)
            throws JMSException {
        LannerConnection connection = register(
                new LannerConnection(this, openPort(credentials), Container.NONE, Domain.BOTH),
                clientId(source.clientId()));
        try {
            return new Inbox(connection, source, ordered);
        } catch (JMSException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    LannerConnection connect(Container container, Domain domain, @Nullable Credentials credentials)
            throws JMSException {
        return register(
                new LannerConnection(this, openPort(credentials), container, domain), clientId(container.clientId()));
    }

    LannerXaConnection connectXa(Container container, Domain domain, @Nullable Credentials credentials)
            throws JMSException {
        return register(
                new LannerXaConnection(this, openPort(credentials), container, domain), clientId(container.clientId()));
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

    TrustedClasses trustedClasses() {
        return trustedClasses;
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

    /** Returns a configured client id, or else the URL's, or else an empty string. */
    public String clientId(@Nullable String configured) {
        return configured != null ? configured : Objects.toString(url.clientId(), "");
    }

    /** Does not hold the monitor while a remote manager answers, which would hold up every other caller. */
    private <C extends LannerConnection> C register(C connection, String clientId) throws JMSException {
        try {
            connection.identifyUnlessEmpty(clientId);
            remember(connection);
            return connection;
        } catch (JMSException e) {
            connection.close();
            throw e;
        }
    }

    private synchronized void remember(LannerConnection connection) throws JMSException {
        checkOpen();
        connections.add(connection);
    }

    private void checkOpen() throws JMSException {
        if (closed) {
            throw new jakarta.jms.IllegalStateException("The connection factory is closed.");
        }
    }
}
