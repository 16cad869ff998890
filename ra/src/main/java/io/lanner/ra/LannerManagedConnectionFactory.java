package io.lanner.ra;

import io.lanner.jms.Connector;
import jakarta.jms.JMSException;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterAssociation;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Makes the connections that the container pools and enlists. They are all alike, so any one matches any request. */
public sealed class LannerManagedConnectionFactory implements ManagedConnectionFactory, ResourceAdapterAssociation {
    private static final long serialVersionUID = 1L;

    /** A container finds a connection definition by its class, so each of the factory's interfaces needs one. */
    public static final class ForQueues extends LannerManagedConnectionFactory {
        private static final long serialVersionUID = 1L;
    }

    /** The definition of {@code TopicConnectionFactory}. */
    public static final class ForTopics extends LannerManagedConnectionFactory {
        private static final long serialVersionUID = 1L;
    }

    private @Nullable LannerResourceAdapter adapter;
    private @Nullable String clientId;
    private transient @Nullable PrintWriter logWriter;

    public @Nullable String getClientId() {
        return clientId;
    }

    public void setClientId(@Nullable String clientId) {
        this.clientId = clientId == null || clientId.isBlank() ? null : clientId;
    }

    @Override
    public Object createConnectionFactory(ConnectionManager manager) {
        return new ContainerConnectionFactory(this, manager);
    }

    @Override
    public Object createConnectionFactory() throws ResourceException {
        throw new NotSupportedException("Outside a container, use io.lanner.jms.LannerConnectionFactory.");
    }

    @Override
    public ManagedConnection createManagedConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        try {
            return new LannerManagedConnection(connector().openPort());
        } catch (JMSException e) {
            throw new ResourceException(e.getMessage(), e);
        }
    }

    @Override
    @SuppressWarnings("rawtypes") // As ManagedConnectionFactory declares it.
    public @Nullable ManagedConnection matchManagedConnections(
            Set candidates, @Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
        for (Object candidate : candidates) {
            if (candidate instanceof LannerManagedConnection connection) {
                return connection;
            }
        }
        return null;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = (LannerResourceAdapter) adapter;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof LannerManagedConnectionFactory that
                && Objects.equals(adapter, that.adapter)
                && Objects.equals(clientId, that.clientId);
    }

    @Override
    public final int hashCode() {
        return Objects.hash(adapter, clientId);
    }

    Connector connector() throws ResourceException {
        return adapter().connector();
    }

    LannerResourceAdapter adapter() throws ResourceException {
        if (adapter == null) {
            throw new jakarta.resource.spi.IllegalStateException("The connection factory has no resource adapter.");
        }
        return adapter;
    }
}
