package io.lanner.jms;

import io.lanner.spi.Address;
import io.lanner.spi.Port;
import io.lanner.spi.Scope;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A session. As Jakarta Messaging says, one thread uses it at a time, but any thread may close it. */
class LannerSession implements QueueSession, TopicSession {
    private final LannerConnection connection;
    private final Domain domain;
    private final SessionWork work;
    private final Gate gate = new Gate();
    private final List<LannerConsumer> consumers = new CopyOnWriteArrayList<>();
    private final Listeners listeners;
    private volatile boolean closed;

    LannerSession(LannerConnection connection, Scope.Local local, SessionMode mode, Domain domain) {
        this(connection, new SessionWork(connection, local, mode, connection.container()::enlist), domain);
    }

    LannerSession(LannerConnection connection, SessionWork work, Domain domain) {
        this.connection = connection;
        this.domain = domain;
        this.work = work;
        this.listeners = new Listeners(connection.callbacks(), gate, consumers);
    }

    @Override
    public Message createMessage() throws JMSException {
        checkOpen();
        return new LannerMessage();
    }

    @Override
    public TextMessage createTextMessage() throws JMSException {
        return createTextMessage(null);
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) throws JMSException {
        checkOpen();
        return new LannerTextMessage(text);
    }

    @Override
    public BytesMessage createBytesMessage() throws JMSException {
        checkOpen();
        return new LannerBytesMessage();
    }

    @Override
    public MapMessage createMapMessage() throws JMSException {
        checkOpen();
        return new LannerMapMessage(new LinkedHashMap<>());
    }

    @Override
    public StreamMessage createStreamMessage() throws JMSException {
        checkOpen();
        return new LannerStreamMessage(new ArrayList<>());
    }

    @Override
    public ObjectMessage createObjectMessage() throws JMSException {
        return createObjectMessage(null);
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
        checkOpen();
        ObjectMessage message =
                new LannerObjectMessage(LannerMessage.NO_BYTES, connection.url().trustedClasses());
        message.setObject(object);
        return message;
    }

    @Override
    public boolean getTransacted() throws JMSException {
        return getAcknowledgeMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        checkOpen();
        return work.mode().constant;
    }

    @Override
    public void commit() throws JMSException {
        checkTransacted("commit");
        work.commit();
    }

    @Override
    public void rollback() throws JMSException {
        checkTransacted("roll back");
        work.rollback();
    }

    @Override
    public void recover() throws JMSException {
        if (getTransacted()) {
            throw new jakarta.jms.IllegalStateException("A transacted session cannot recover. Roll it back.");
        }
        work.rollback();
    }

    @Override
    public void close() throws JMSException {
        checkNotInCallback("close its session");
        gate.close();
        gate.awaitIdle();
        closed = true;
        consumers.forEach(LannerConsumer::close);
        work.abandon();
        connection.forget(this);
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        checkOpen();
        return null;
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
        throw Errors.unsupported("connection consumers");
    }

    @Override
    public void run() {
        Errors.uncheckedRun(() -> setMessageListener(null));
    }

    @Override
    public MessageProducer createProducer(@Nullable Destination destination) throws JMSException {
        return openProducer(destination);
    }

    @Override
    public QueueSender createSender(@Nullable Queue queue) throws JMSException {
        return openProducer(queue);
    }

    @Override
    public TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
        return openProducer(topic);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination) throws JMSException {
        return createConsumer(destination, null);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination, @Nullable String selector) throws JMSException {
        return createConsumer(destination, selector, false);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return openConsumer(destination, selector);
    }

    @Override
    public QueueReceiver createReceiver(Queue queue) throws JMSException {
        return createReceiver(queue, null);
    }

    @Override
    public QueueReceiver createReceiver(Queue queue, @Nullable String selector) throws JMSException {
        return openConsumer(queue, selector);
    }

    @Override
    public TopicSubscriber createSubscriber(Topic topic) throws JMSException {
        return createSubscriber(topic, null, false);
    }

    @Override
    public TopicSubscriber createSubscriber(Topic topic, @Nullable String selector, boolean noLocal)
            throws JMSException {
        throw Errors.unsupported("topics");
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        return createSharedConsumer(topic, name, null);
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        throw Errors.unsupported("topics");
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
        return createDurableSubscriber(topic, name, null, false);
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        throw Errors.unsupported("topics");
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        return createDurableSubscriber(topic, name);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return createDurableSubscriber(topic, name, selector, noLocal);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
        return createSharedDurableConsumer(topic, name, null);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        throw Errors.unsupported("topics");
    }

    @Override
    public void unsubscribe(String name) throws JMSException {
        throw Errors.unsupported("topics");
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
        throw Errors.unsupported("browsers");
    }

    @Override
    public Queue createQueue(String name) throws JMSException {
        checkOpen();
        domain.checkQueues("createQueue");
        return new LannerQueue(Destinations.parseQueue(name));
    }

    @Override
    public Topic createTopic(String name) throws JMSException {
        throw Errors.unsupported("topics");
    }

    @Override
    public TemporaryQueue createTemporaryQueue() throws JMSException {
        checkOpen();
        domain.checkQueues("createTemporaryQueue");
        return new LannerTemporaryQueue(Errors.await(port().createTemporary(Address.Kind.TEMPORARY_QUEUE)), connection);
    }

    @Override
    public TemporaryTopic createTemporaryTopic() throws JMSException {
        throw Errors.unsupported("topics");
    }

    final LannerConnection connection() {
        return connection;
    }

    final Port port() {
        return connection.port();
    }

    final SessionWork work() {
        return work;
    }

    final Gate gate() {
        return gate;
    }

    final Listeners listeners() {
        return listeners;
    }

    final void start() {
        gate.start();
        listeners.wake();
    }

    /** Waits for deliveries under way, then gives back what was claimed: a stopped connection holds nothing. */
    final void finishStopping() {
        gate.awaitIdle();
        consumers.forEach(LannerConsumer::release);
    }

    final void acknowledge() throws JMSException {
        checkOpen();
        if (work.mode() == SessionMode.CLIENT) {
            work.commit();
        }
    }

    /** Returns a destination's address, having created it if it may be created. */
    final Address resolve(@Nullable Destination destination) throws JMSException {
        checkOpen();
        LannerDestination own = Destinations.own(destination);
        if (own.isDeclared() || connection.url().autoCreate()) {
            Errors.await(port().declare(own.address(), Map.of()));
        }
        return own.address();
    }

    final LannerConsumer openConsumer(Destination destination, @Nullable String selector) throws JMSException {
        if (selector != null && !selector.isBlank()) {
            throw Errors.unsupported("selectors");
        }
        long reader = Errors.await(port().openReader(resolve(destination)));
        LannerConsumer consumer = new LannerConsumer(this, reader, destination);
        consumers.add(consumer);
        return consumer;
    }

    final void sendAsync(Destination destination, Message message, SendOptions options, CompletionListener listener)
            throws JMSException {
        checkMaySendAsync();
    }

    void checkMaySendAsync() throws JMSException {
        throw Errors.unsupported("asynchronous send");
    }

    final void forget(LannerConsumer consumer) {
        consumers.remove(consumer);
    }

    final void checkNotInCallback(String action) throws JMSException {
        gate.checkNotInListener(action);
    }

    final void checkOpen() throws JMSException {
        if (closed) {
            throw Errors.closed("session");
        }
    }

    final LannerProducer openProducer(@Nullable Destination destination) throws JMSException {
        checkOpen();
        if (destination != null) {
            Errors.await(port().checkSend(resolve(destination)));
        }
        return new LannerProducer(this, destination);
    }

    private void checkTransacted(String action) throws JMSException {
        if (!getTransacted()) {
            throw new jakarta.jms.IllegalStateException(
                    "The session has no local transaction to " + action + ". A JTA transaction is ended through JTA.");
        }
    }
}
