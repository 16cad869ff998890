package io.lanner.ra;

import io.lanner.connect.LannerXaResource;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEvent;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionMetaData;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** What the container pools and enlists: a session's place in one transaction at a time. Thread-safe. */
final class LannerManagedConnection implements ManagedConnection {
    private final LannerManagedConnectionFactory factory;
    private final ManagerSession session;
    private final @Nullable Credentials credentials;
    private final LannerXaResource resource;
    private final LocalTransaction localTransaction;
    private final Set<ConnectionHandle> handles = ConcurrentHashMap.newKeySet();
    private final List<ConnectionEventListener> listeners = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> watch;
    private @Nullable PrintWriter logWriter;

    LannerManagedConnection(
            LannerManagedConnectionFactory factory, ManagerSession session, @Nullable Credentials credentials) {
        this.factory = factory;
        this.session = session;
        this.credentials = credentials;
        this.watch = session.watch();
        this.resource = new LannerXaResource(session);
        this.localTransaction = new OnePhaseTransaction(resource);
    }

    /** Refuses another user, as a pool that does no matching may ask for. */
    @Override
    public Object getConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        if (!Objects.equals(credentials, SignOn.choose(subject, request, factory))) {
            throw new jakarta.resource.spi.SecurityException(
                    "This pooled connection is another user's, and cannot sign on again. Turn on the pool's matching of"
                            + " connections.");
        }
        ConnectionHandle handle = new ConnectionHandle(this, credentials);
        handles.add(handle);
        return handle;
    }

    @Override
    public void associateConnection(Object given) throws ResourceException {
        if (!(given instanceof ConnectionHandle handle)) {
            throw new ResourceException("Not one of Lanner's connection handles: " + given);
        }
        handle.moveTo(this).handles.remove(handle);
        handles.add(handle);
    }

    @Override
    public void cleanup() {
        handles.clear();
        resource.reset();
    }

    @Override
    public void destroy() {
        handles.clear();
        session.close();
    }

    @Override
    public XAResource getXAResource() {
        return resource;
    }

    @Override
    public LocalTransaction getLocalTransaction() {
        return localTransaction;
    }

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {
        listeners.remove(listener);
    }

    @Override
    public ManagedConnectionMetaData getMetaData() {
        return new MetaData();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    /** Tells whether it can be lent to a user. It must be theirs, since it completes their branches with its own rights. */
    boolean serves(@Nullable Credentials wanted) {
        return Objects.equals(credentials, wanted) && isUsable();
    }

    @Nullable
    BranchId branchOf(ConnectionHandle handle) {
        BranchId branch = resource.branch();
        // Checked afterwards: a cleanup in between must not pass for the absence of a transaction.
        if (!handles.contains(handle)) {
            throw new IllegalStateRuntimeException("The container has taken this connection back.");
        }
        return branch;
    }

    /** A dead connection is reported here, on its borrower's thread, so that the pool destroys it and does not take it back. */
    void close(ConnectionHandle handle) {
        if (!handles.remove(handle)) {
            return;
        }
        boolean usable = isUsable();
        ConnectionEvent event = usable
                ? new ConnectionEvent(this, ConnectionEvent.CONNECTION_CLOSED)
                : new ConnectionEvent(
                        this,
                        ConnectionEvent.CONNECTION_ERROR_OCCURRED,
                        new ResourceException("The queue manager has ended this connection."));
        event.setConnectionHandle(handle);
        for (ConnectionEventListener listener : listeners) {
            if (usable) {
                listener.connectionClosed(event);
            } else {
                listener.connectionErrorOccurred(event);
            }
        }
    }

    /** A remote session outlasts an outage, and then gives a new watch. An embedded one ends when its user is changed. */
    boolean isUsable() {
        if (watch.isDone()) {
            watch = session.watch();
        }
        return !watch.isDone();
    }

    private final class MetaData implements ManagedConnectionMetaData {
        @Override
        public String getEISProductName() {
            return "Lanner";
        }

        @Override
        public String getEISProductVersion() {
            return String.valueOf(MetaData.class.getPackage().getImplementationVersion());
        }

        @Override
        public int getMaxConnections() {
            return 0;
        }

        @Override
        public String getUserName() {
            return session.user();
        }
    }
}
