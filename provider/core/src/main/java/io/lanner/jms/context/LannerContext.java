package io.lanner.jms.context;

import io.lanner.connect.Container;
import io.lanner.jms.message.Errors;
import io.lanner.jms.session.Domain;
import io.lanner.jms.session.JmsConnector;
import io.lanner.jms.session.LannerConnection;
import io.lanner.jms.session.LannerConsumer;
import io.lanner.jms.session.LannerSession;
import io.lanner.jms.session.SessionMode;
import io.lanner.spi.session.Credentials;
import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The simplified API: a session, and a share in its connection. */
public class LannerContext implements JMSContext {
    private final LannerConnection connection;
    private final SessionMode mode;

    /** How many contexts share the connection. The last to close closes it. */
    private final AtomicInteger contexts;

    /** Opened on first use, because a client id can be set only before that. */
    private @Nullable LannerSession session;

    private boolean autoStart = true;
    private boolean closed;

    LannerContext(LannerConnection connection, SessionMode mode, AtomicInteger contexts) {
        this.connection = connection;
        this.mode = mode;
        this.contexts = contexts;
        contexts.incrementAndGet();
    }

    /** Opens a context on a connection of its own. */
    public static JMSContext open(
            JmsConnector connector, Container container, int sessionMode, @Nullable Credentials credentials) {
        return Errors.unchecked(() -> {
            SessionMode mode = SessionMode.of(sessionMode);
            return new LannerContext(connector.connect(container, Domain.BOTH, credentials), mode, new AtomicInteger());
        });
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return Errors.unchecked(() -> {
            checkOpen();
            connection.container().checkAllowed("open a second session on one connection");
            return new LannerContext(connection, SessionMode.of(sessionMode), contexts);
        });
    }

    @Override
    public JMSProducer createProducer() {
        return new LannerJmsProducer(Errors.unchecked(this::session));
    }

    @Override
    public @Nullable String getClientID() {
        return Errors.<@Nullable String>unchecked(() -> connection().getClientID());
    }

    @Override
    public void setClientID(String id) {
        Errors.uncheckedRun(() -> connection().setClientID(id));
    }

    @Override
    public ConnectionMetaData getMetaData() {
        return Errors.unchecked(() -> connection().getMetaData());
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() {
        return Errors.<@Nullable ExceptionListener>unchecked(() -> connection().getExceptionListener());
    }

    @Override
    public void setExceptionListener(@Nullable ExceptionListener listener) {
        Errors.uncheckedRun(() -> connection().setExceptionListener(listener));
    }

    @Override
    public void start() {
        Errors.uncheckedRun(() -> connection().start());
    }

    @Override
    public void stop() {
        Errors.uncheckedRun(() -> connection().stop());
    }

    @Override
    public void setAutoStart(boolean value) {
        Errors.uncheckedRun(this::checkOpen);
        autoStart = value;
    }

    @Override
    public boolean getAutoStart() {
        Errors.uncheckedRun(this::checkOpen);
        return autoStart;
    }

    @Override
    public void close() {
        Errors.uncheckedRun(() -> {
            LannerSession opened = openedSession();
            if (opened != null) {
                opened.close();
            }
            if (markClosed() && contexts.decrementAndGet() == 0) {
                connection.close();
            }
        });
    }

    @Override
    public BytesMessage createBytesMessage() {
        return Errors.unchecked(() -> session().createBytesMessage());
    }

    @Override
    public MapMessage createMapMessage() {
        return Errors.unchecked(() -> session().createMapMessage());
    }

    @Override
    public Message createMessage() {
        return Errors.unchecked(() -> session().createMessage());
    }

    @Override
    public ObjectMessage createObjectMessage() {
        return Errors.unchecked(() -> session().createObjectMessage());
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) {
        return Errors.unchecked(() -> session().createObjectMessage(object));
    }

    @Override
    public StreamMessage createStreamMessage() {
        return Errors.unchecked(() -> session().createStreamMessage());
    }

    @Override
    public TextMessage createTextMessage() {
        return Errors.unchecked(() -> session().createTextMessage());
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) {
        return Errors.unchecked(() -> session().createTextMessage(text));
    }

    @Override
    public boolean getTransacted() {
        return Errors.unchecked(() -> session().getTransacted());
    }

    @Override
    public int getSessionMode() {
        return Errors.unchecked(() -> session().getAcknowledgeMode());
    }

    @Override
    public void commit() {
        Errors.uncheckedRun(() -> session().commit());
    }

    @Override
    public void rollback() {
        Errors.uncheckedRun(() -> session().rollback());
    }

    @Override
    public void recover() {
        Errors.uncheckedRun(() -> session().recover());
    }

    @Override
    public void acknowledge() {
        Errors.uncheckedRun(() -> session().acknowledge());
    }

    @Override
    public JMSConsumer createConsumer(Destination destination) {
        return consumer(() -> session().createConsumer(destination));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector) {
        return consumer(() -> session().createConsumer(destination, selector));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal) {
        return consumer(() -> session().createConsumer(destination, selector, noLocal));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name) {
        return consumer(() -> session().createDurableConsumer(topic, name));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal) {
        return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
        return consumer(() -> session().createSharedDurableConsumer(topic, name));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector) {
        return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name) {
        return consumer(() -> session().createSharedConsumer(topic, name));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) {
        return consumer(() -> session().createSharedConsumer(topic, name, selector));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) {
        return Errors.unchecked(() -> session().createBrowser(queue));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
        return Errors.unchecked(() -> session().createBrowser(queue, selector));
    }

    @Override
    public Queue createQueue(String name) {
        return Errors.unchecked(() -> session().createQueue(name));
    }

    @Override
    public Topic createTopic(String name) {
        return Errors.unchecked(() -> session().createTopic(name));
    }

    @Override
    public TemporaryQueue createTemporaryQueue() {
        return Errors.unchecked(() -> session().createTemporaryQueue());
    }

    @Override
    public TemporaryTopic createTemporaryTopic() {
        return Errors.unchecked(() -> session().createTemporaryTopic());
    }

    @Override
    public void unsubscribe(String name) {
        Errors.uncheckedRun(() -> session().unsubscribe(name));
    }

    LannerSession openSession(LannerConnection on) throws JMSException {
        return on.openSession(mode, Domain.BOTH);
    }

    final synchronized LannerSession session() throws JMSException {
        checkOpen();
        if (session == null) {
            session = openSession(connection);
        }
        session.checkOpen();
        return session;
    }

    private synchronized @Nullable LannerSession openedSession() {
        return session;
    }

    private synchronized boolean markClosed() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    private LannerConnection connection() throws JMSException {
        checkOpen();
        return connection;
    }

    private JMSConsumer consumer(Errors.Call<MessageConsumer> opener) {
        LannerConsumer consumer = (LannerConsumer) Errors.unchecked(opener);
        if (autoStart) {
            start();
        }
        return new LannerJmsConsumer(consumer);
    }

    private synchronized void checkOpen() throws JMSException {
        if (closed) {
            throw Errors.closed("context");
        }
    }
}
