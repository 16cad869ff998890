package io.lanner.jms;

import io.lanner.connect.Container;
import io.lanner.jms.context.LannerContext;
import io.lanner.jms.context.LannerXaContext;
import io.lanner.jms.session.Domain;
import io.lanner.jms.session.JmsConnector;
import io.lanner.spi.session.Credentials;
import io.lanner.trust.CallingApplication;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueConnectionFactory;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicConnectionFactory;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a queue manager. Thread-safe.
 *
 * <pre>{@code
 * try (var factory = new LannerConnectionFactory("embedded:data?autoCreate=true");
 *         JMSContext context = factory.createContext()) {
 *     context.createProducer().send(context.createQueue("orders"), "one order");
 * }
 * }</pre>
 *
 * <p>An embedded manager starts with the first connection, and runs until every factory that uses it is closed. A user
 * that is given to a method takes the place of the URL's, unless it is blank.
 */
public final class LannerConnectionFactory
        implements QueueConnectionFactory,
                TopicConnectionFactory,
                XAQueueConnectionFactory,
                XATopicConnectionFactory,
                AutoCloseable,
                Serializable {
    private static final long serialVersionUID = 1L;

    private final String url;
    private final transient JmsConnector connector;

    /**
     * Makes a factory for a URL such as {@code embedded:DIR}.
     *
     * @throws jakarta.jms.JMSRuntimeException if the URL is not valid
     */
    public LannerConnectionFactory(String url) {
        this.url = url;
        this.connector = new JmsConnector(url, CallingApplication.origin());
    }

    @Override
    public Connection createConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connector.connect(Container.NONE, Domain.BOTH, Credentials.of(user, password));
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return createQueueConnection(null, null);
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connector.connect(Container.NONE, Domain.QUEUES, Credentials.of(user, password));
    }

    @Override
    public TopicConnection createTopicConnection() throws JMSException {
        return createTopicConnection(null, null);
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connector.connect(Container.NONE, Domain.TOPICS, Credentials.of(user, password));
    }

    @Override
    public XAConnection createXAConnection() throws JMSException {
        return createXAConnection(null, null);
    }

    @Override
    public XAConnection createXAConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connector.connectXa(Container.NONE, Domain.BOTH, Credentials.of(user, password));
    }

    @Override
    public XAQueueConnection createXAQueueConnection() throws JMSException {
        return createXAQueueConnection(null, null);
    }

    @Override
    public XAQueueConnection createXAQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connector.connectXa(Container.NONE, Domain.QUEUES, Credentials.of(user, password));
    }

    @Override
    public XATopicConnection createXATopicConnection() throws JMSException {
        return createXATopicConnection(null, null);
    }

    @Override
    public XATopicConnection createXATopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connector.connectXa(Container.NONE, Domain.TOPICS, Credentials.of(user, password));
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

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return LannerContext.open(connector, Container.NONE, sessionMode, Credentials.of(user, password));
    }

    @Override
    public XAJMSContext createXAContext() {
        return createXAContext(null, null);
    }

    @Override
    public XAJMSContext createXAContext(@Nullable String user, @Nullable String password) {
        return LannerXaContext.open(connector, Container.NONE, Credentials.of(user, password));
    }

    /** Closes this factory's connections, and stops an embedded manager that no other factory uses. */
    @Override
    public void close() {
        connector.close();
    }

    /** A copy, such as one that JNDI makes, is a factory of its own on the same URL. */
    private Object readResolve() {
        return new LannerConnectionFactory(url);
    }
}
