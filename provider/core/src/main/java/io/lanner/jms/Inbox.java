package io.lanner.jms;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAResource;

/**
 * One line of delivery to a message-driven bean. A message is claimed first and delivered later, so the container can
 * begin its transaction in between, and only once there is a message. For the resource adapter, not for applications.
 */
public final class Inbox implements AutoCloseable {
    private final LannerConnection connection;
    private final LannerXaSession session;
    private final LannerConsumer consumer;

    Inbox(LannerConnection connection, Destination source) throws JMSException {
        this.connection = connection;
        this.session = connection.openXaSession(Domain.BOTH);
        Errors.await(connection.port().declare(Destinations.own(source).address(), Map.of()));
        this.consumer = session.openConsumer(source, null);
    }

    public XAResource xaResource() {
        return session.getXAResource();
    }

    /** Claims a message. The result is false if the wait was ended without one. It may come on any thread. */
    public CompletableFuture<Boolean> claim() {
        return consumer.claim();
    }

    /**
     * Delivers the claimed message, in the branch that the resource is in. If it is in none, returning acknowledges
     * the message. Either way, what the listener throws has it delivered again, and is thrown here.
     */
    public void deliverTo(MessageListener listener) throws JMSException {
        try {
            consumer.deliverTo(listener);
        } catch (RuntimeException | Error e) {
            // A container that fails before it reaches the bean may not mark its transaction for rollback.
            session.getXAResource().doom();
            throw e;
        }
    }

    /** Stops waiting, and gives back an undelivered message without counting an attempt. */
    public void release() {
        consumer.release();
    }

    /** Does not wait for a delivery under way, whose message is delivered again later. */
    @Override
    public void close() {
        Errors.uncheckedRun(connection::close);
    }
}
