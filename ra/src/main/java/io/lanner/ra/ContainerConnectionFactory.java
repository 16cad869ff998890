package io.lanner.ra;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueManagerFactory;
import io.lanner.client.ManagerHandle;
import io.lanner.jms.Connector;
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

/** The factory that applications find in JNDI. An embedded queue manager needs no credentials. */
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
        return connector().connect(new PooledContainer(factory, manager));
    }

    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return createConnection();
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return (QueueConnection) createConnection();
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return createQueueConnection();
    }

    @Override
    public TopicConnection createTopicConnection() throws JMSException {
        return (TopicConnection) createConnection();
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return createTopicConnection();
    }

    @Override
    public JMSContext createContext() {
        return createContext(JMSContext.AUTO_ACKNOWLEDGE);
    }

    /** In a container a context joins the JTA transaction or acknowledges by itself, whatever is asked for. */
    @Override
    public JMSContext createContext(int sessionMode) {
        boolean forbidden =
                sessionMode == JMSContext.CLIENT_ACKNOWLEDGE || sessionMode == JMSContext.SESSION_TRANSACTED;
        try {
            return connector()
                    .createContext(
                            new PooledContainer(factory, manager),
                            forbidden ? JMSContext.AUTO_ACKNOWLEDGE : sessionMode);
        } catch (JMSException e) {
            throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
        }
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext();
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return createContext(sessionMode);
    }

    @Override
    public QueueManager openQueueManager() {
        try {
            return ManagerHandle.inContainer(
                    factory.connector(),
                    new PooledContainer(factory, manager),
                    factory.adapter().executor());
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

    /** Returns the client id that this factory gives its connections, or null. */
    @Nullable
    String clientId() {
        return factory.getClientId();
    }

    Connector connector() throws JMSException {
        try {
            return factory.connector();
        } catch (ResourceException e) {
            throw PooledContainer.failure("Cannot connect", e);
        }
    }
}
