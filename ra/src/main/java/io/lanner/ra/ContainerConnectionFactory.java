package io.lanner.ra;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueManagerFactory;
import io.lanner.client.ManagerHandle;
import io.lanner.jms.Connector;
import io.lanner.spi.Credentials;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** The factory that applications find in JNDI. {@link SignOn} says which user a connection gets. */
public final class ContainerConnectionFactory
        implements QueueConnectionFactory, TopicConnectionFactory, QueueManagerFactory, Serializable, Referenceable {
    private static final long serialVersionUID = 1L;

    private final LannerManagedConnectionFactory factory;
    private final ConnectionManager manager;
    private @Nullable Reference reference;

    ContainerConnectionFactory(LannerManagedConnectionFactory factory, ConnectionManager manager) {
        this.factory = factory;
        this.manager = manager;
    }

    @Override
    public Connection createConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        PooledContainer container = container(user, password);
        return connector().connect(container, container.credentials());
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return (QueueConnection) createConnection();
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return (QueueConnection) createConnection(user, password);
    }

    @Override
    public TopicConnection createTopicConnection() throws JMSException {
        return (TopicConnection) createConnection();
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return (TopicConnection) createConnection(user, password);
    }

    @Override
    public JMSContext createContext() {
        return createContext(JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return createContext(null, null, sessionMode);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    /** In a container a context joins the JTA transaction or acknowledges by itself, whatever is asked for. */
    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        boolean forbidden =
                sessionMode == JMSContext.CLIENT_ACKNOWLEDGE || sessionMode == JMSContext.SESSION_TRANSACTED;
        int mode = forbidden ? JMSContext.AUTO_ACKNOWLEDGE : sessionMode;
        PooledContainer container = container(user, password);
        try {
            return connector().createContext(container, mode, container.credentials());
        } catch (JMSException e) {
            throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
        }
    }

    @Override
    public QueueManager openQueueManager() {
        PooledContainer container = container(null, null);
        try {
            return ManagerHandle.inContainer(
                    factory.connector(),
                    container,
                    container.credentials(),
                    factory.site().scheduler());
        } catch (ResourceException e) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference reference) {
        this.reference = reference;
    }

    LannerManagedConnectionFactory managed() {
        return factory;
    }

    private PooledContainer container(@Nullable String user, @Nullable String password) {
        return PooledContainer.signOn(factory, manager, Credentials.of(user, password));
    }

    private Connector connector() throws JMSException {
        try {
            return factory.connector();
        } catch (ResourceException e) {
            throw PooledContainer.failure("Cannot connect", e);
        }
    }
}
