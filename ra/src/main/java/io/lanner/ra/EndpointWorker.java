package io.lanner.ra;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.jms.session.EndpointConsumer;
import io.lanner.ra.work.Scheduler;
import io.lanner.support.Backoff;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * One message at a time to one endpoint. A worker is either waiting for a message, which takes no thread, or running as
 * {@code Work} for as long as there are messages. It is never both, so its state needs no lock.
 */
final class EndpointWorker implements Scheduler.Task {
    private static final Logger LOG = System.getLogger(EndpointWorker.class.getName());
    private static final Method ON_MESSAGE = onMessage();

    /** After this many, the thread goes back to the pool, so that a backlog does not starve other beans. */
    private static final int MESSAGES_PER_RUN = 256;

    private static final long FIRST_PAUSE_MS = 100;
    private static final long MAX_PAUSE_MS = 5000;

    private final Activation activation;
    private final EndpointConsumer consumer;
    private final MessageEndpointFactory endpoints;
    private final Scheduler scheduler;
    private final Backoff backoff = new Backoff(FIRST_PAUSE_MS, MAX_PAUSE_MS);

    EndpointWorker(
            Activation activation, EndpointConsumer consumer, MessageEndpointFactory endpoints, Scheduler scheduler) {
        this.activation = activation;
        this.consumer = consumer;
        this.endpoints = endpoints;
        this.scheduler = scheduler;
    }

    void awaitMessage() {
        if (!activation.isStopping()) {
            runWhen(consumer.claim());
        }
    }

    @Override
    public void run(BooleanSupplier released) {
        if (!activation.enter()) {
            return;
        }
        try {
            runWhen(deliverWhileThereAreMessages(released));
        } catch (ResourceException | JMSException | RuntimeException | Error e) {
            pause(e);
        } finally {
            activation.leave();
        }
    }

    /** Stops waiting, and gives back a message that has not been delivered. */
    void stopWaiting() {
        consumer.release();
    }

    void close() {
        consumer.close();
    }

    /** Returns the claim to go on from. */
    private CompletableFuture<Boolean> deliverWhileThereAreMessages(BooleanSupplier released)
            throws ResourceException, JMSException {
        MessageEndpoint endpoint = endpoints.createEndpoint(isTransacted() ? consumer.xaResource() : null);
        try {
            CompletableFuture<Boolean> next;
            int count = 0;
            boolean accepted;
            do {
                accepted = deliver(endpoint);
                backoff.reset();
                next = activation.isStopping() ? completedFuture(false) : consumer.claim();
                count++;
            } while (accepted && count < MESSAGES_PER_RUN && !released.getAsBoolean() && next.getNow(false));
            return next;
        } finally {
            endpoint.release();
        }
    }

    /** Some containers begin a transaction whenever they are given a resource, even for a bean that wants none. */
    private boolean isTransacted() throws ResourceException {
        try {
            return endpoints.isDeliveryTransacted(ON_MESSAGE);
        } catch (NoSuchMethodException e) {
            throw new ResourceException("The bean is not a MessageListener", e);
        }
    }

    /** Tells whether the endpoint can be used again. A container discards a bean that has thrown. */
    private boolean deliver(MessageEndpoint endpoint) throws ResourceException, JMSException {
        begin(endpoint);
        boolean accepted = false;
        try {
            consumer.deliverTo((MessageListener) endpoint);
            accepted = true;
        } catch (RuntimeException e) {
            LOG.log(Level.DEBUG, () -> "The container reported a failed delivery of " + activation, e);
        } finally {
            accepted &= complete(endpoint);
        }
        return accepted;
    }

    private void begin(MessageEndpoint endpoint) throws ResourceException {
        try {
            endpoint.beforeDelivery(ON_MESSAGE);
        } catch (NoSuchMethodException | ResourceException | RuntimeException e) {
            // It may have got as far as putting a transaction on this thread, where the next delivery would find it.
            complete(endpoint);
            throw new ResourceException("The container could not begin a delivery", e);
        }
    }

    private boolean complete(MessageEndpoint endpoint) {
        try {
            endpoint.afterDelivery();
            return true;
        } catch (ResourceException | RuntimeException e) {
            // The queue manager knows the outcome, and has counted the attempt if it was a rollback.
            LOG.log(Level.DEBUG, () -> "The container did not commit a delivery of " + activation, e);
            return false;
        }
    }

    private void runWhen(CompletableFuture<Boolean> claim) {
        var unused = claim.whenComplete((held, failure) -> {
            if (failure != null) {
                activation.replace(this, failure);
            } else if (held) {
                scheduler.submit(this, this::pause);
            } else {
                scheduler.after(0, this::awaitMessage);
            }
        });
    }

    /** Backs off after a failure that is not the message's fault, and so costs it no attempt. */
    private void pause(Throwable cause) {
        consumer.release();
        if (activation.isStopping()) {
            return;
        }
        // A container is briefly unavailable while it deploys, so only a failure that lasts is worth a warning.
        boolean wasLongest = backoff.isLongest();
        long pauseMs = backoff.nextMs();
        boolean lasting = backoff.isLongest() && !wasLongest;
        LOG.log(lasting ? Level.WARNING : Level.DEBUG, () -> "Cannot deliver " + activation + "; trying again", cause);
        scheduler.after(pauseMs, this::awaitMessage);
    }

    private static Method onMessage() {
        try {
            return MessageListener.class.getMethod("onMessage", Message.class);
        } catch (NoSuchMethodException e) {
            throw new LinkageError("MessageListener has no onMessage", e);
        }
    }
}
