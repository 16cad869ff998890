package io.lanner.payara;

import com.sun.enterprise.connectors.ConnectionManagerImpl;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Lanner's factory of managed connections, for a pool that was defined for OpenMQ. */
final class JmsraPoolFactory implements ManagedConnectionFactory {
    private static final long serialVersionUID = 1L;

    private final ManagedConnectionFactory lanner;

    JmsraPoolFactory(ManagedConnectionFactory lanner) {
        this.lanner = lanner;
    }

    /** Its connections create a destination on first use, as OpenMQ's do, and allow what those allow. */
    @Override
    public Object createConnectionFactory(ConnectionManager manager) throws ResourceException {
        // Lanner borrows a connection for each send, and a transaction must get the same one every time or it would
        // exhaust the pool. Payara shares connections in that way for every adapter but jmsra.
        ((ConnectionManagerImpl) manager).setRarName(DefaultProviderModule.LANNER);
        return Definer.of(lanner.createConnectionFactory(manager))
                .define("factory", Map.of("autoCreate", "all", "openMqRules", "true"));
    }

    @Override
    public Object createConnectionFactory() throws ResourceException {
        return lanner.createConnectionFactory();
    }

    @Override
    public ManagedConnection createManagedConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        return lanner.createManagedConnection(subject, request);
    }

    @Override
    @SuppressWarnings("rawtypes") // As ManagedConnectionFactory declares it.
    public @Nullable ManagedConnection matchManagedConnections(
            Set candidates, @Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        return lanner.matchManagedConnections(candidates, subject, request);
    }

    @Override
    public @Nullable PrintWriter getLogWriter() throws ResourceException {
        return lanner.getLogWriter();
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) throws ResourceException {
        lanner.setLogWriter(logWriter);
    }

    /** At each borrowing Payara compares this with the factory that it wraps, and logs a line if they differ. */
    @Override
    public boolean equals(@Nullable Object other) {
        return lanner.equals(other instanceof JmsraPoolFactory that ? that.lanner : other);
    }

    @Override
    public int hashCode() {
        return lanner.hashCode();
    }
}
