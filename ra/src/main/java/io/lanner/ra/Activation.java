package io.lanner.ra;

import io.lanner.jms.Connector;
import io.lanner.jms.Inbox;
import io.lanner.support.Threads;
import jakarta.jms.JMSException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Delivery to one message-driven bean, over several lanes at once. Its monitor guards the count of deliveries under way. */
final class Activation {
    private static final Logger LOG = System.getLogger(Activation.class.getName());

    private final String description;
    private final List<Lane> lanes = new ArrayList<>();
    private int running;
    private volatile boolean stopping;

    private Activation(String description) {
        this.description = description;
    }

    /** Runs on the container's deploying thread, the only one that can look up {@code java:app} names. */
    static Activation start(
            Connector adaptersOwn, Scheduler scheduler, MessageEndpointFactory endpoints, LannerActivationSpec spec)
            throws ResourceException {
        Inbox.Source source = BeanSource.resolve(spec, endpoints);
        Activation activation = new Activation(source.destination() + " to " + BeanSource.beanName(endpoints));
        try {
            Optional<ContainerConnectionFactory> factory = BeanSource.factory(spec);
            Connector connector = factory.isPresent() ? factory.get().connector() : adaptersOwn;
            for (int i = 0; i < spec.sessions(); i++) {
                activation.lanes.add(
                        new Lane(activation, connector.openInbox(source, spec.keepsOrder()), endpoints, scheduler));
            }
        } catch (JMSException e) {
            activation.lanes.forEach(Lane::close);
            throw new ResourceException("Cannot deliver " + activation + ". " + e.getMessage(), e);
        }
        activation.lanes.forEach(Lane::awaitMessage);
        return activation;
    }

    boolean isStopping() {
        return stopping;
    }

    /** Lets a lane start delivering, unless the activation is stopping. */
    synchronized boolean enter() {
        if (!stopping) {
            running++;
        }
        return !stopping;
    }

    synchronized void leave() {
        running--;
        notifyAll();
    }

    synchronized void stopClaiming() {
        stopping = true;
    }

    /** Waits a while for the deliveries under way. Any that outlast that are rolled back, and delivered again later. */
    void stop(Duration patience) {
        stopClaiming();
        lanes.forEach(Lane::release);
        int unfinished = awaitLanes(patience);
        if (unfinished > 0) {
            LOG.log(
                    Level.WARNING,
                    unfinished + " deliveries of " + this + " did not end within " + patience.toSeconds()
                            + " s. Their messages will be delivered again.");
        }
        lanes.forEach(Lane::close);
    }

    @Override
    public String toString() {
        return description;
    }

    private synchronized int awaitLanes(Duration patience) {
        Threads.waitUntil(this, () -> running == 0, patience);
        return running;
    }
}
