package io.lanner.ra;

import io.lanner.jms.session.Inbox;
import io.lanner.ra.work.Errand;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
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
import org.jspecify.annotations.Nullable;

/**
 * Delivery to one message-driven bean, over several lanes at once. It opens them when the queue manager allows, and
 * replaces any that fails. Its monitor guards the lanes and the count of deliveries under way.
 */
final class Activation {
    private static final Logger LOG = System.getLogger(Activation.class.getName());

    private final String description;
    private final Site site;
    private final MessageEndpointFactory endpoints;
    private final Inbox.Source source;
    private final Optional<DefaultSubscription> defaultSubscription;
    private final @Nullable Credentials credentials;
    private final int sessions;
    private final boolean ordered;
    private final Errand opening;
    private final List<Lane> lanes = new ArrayList<>();

    /** Kept until they have been replaced, since a subscription that is not durable ends with its last lane. */
    private final List<Lane> failed = new ArrayList<>();

    private int running;
    private volatile boolean stopping;

    private Activation(Site site, MessageEndpointFactory endpoints, BeanSource bean) throws ResourceException {
 this.site = site;
        this.endpoints = endpoints;
        this.source = bean.resolve(site::has);
        this.defaultSubscription = bean.defaultSubscription();
        this.credentials = bean.credentials();
        this.sessions = bean.spec().sessions();
        this.ordered = bean.spec().keepsOrder();
        this.description = source.destination() + " to " + bean.name();
        this.opening = site.errand("deliver " + description, credentials, this::openLanes);
    }

    /** Throws what is wrong with the bean itself. It waits for whatever the queue manager's operator has to mend. */
    static Activation start(Site adaptersOwn, MessageEndpointFactory endpoints, BeanSource bean)
            throws ResourceException, JMSException {
        bean.spec().check();
        Optional<LannerManagedConnectionFactory> factory = bean.factory();
        Activation activation =
                new Activation(factory.isPresent() ? factory.get().site() : adaptersOwn, endpoints, bean);
        try {
            activation.opening.begin();
            return activation;
        } catch (JMSException | RuntimeException e) {
            activation.stop(Duration.ZERO);
            throw e;
        }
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

    /** Has another lane opened in place of one that cannot claim, as when its queue or its user's right is gone. */
    void replace(Lane lane, Throwable failure) {
        synchronized (this) {
            if (stopping) {
                return;
            }
            lanes.remove(lane);
            failed.add(lane);
        }
        opening.repeat(failure);
    }

    synchronized void stopClaiming() {
        stopping = true;
    }

    /** Waits a while for the deliveries under way. Any that outlast that are rolled back, and delivered again later. */
    void stop(Duration patience) {
        stopClaiming();
        opening.close();
        List<Lane> last = lanes();
        last.forEach(Lane::stopWaiting);
        int unfinished = awaitLanes(patience);
        if (unfinished > 0) {
            LOG.log(
                    Level.WARNING,
                    unfinished + " deliveries of " + this + " did not end within " + patience.toSeconds()
                            + " s. Their messages will be delivered again.");
        }
        last.forEach(Lane::close);
        takeFailed().forEach(Lane::close);
    }

    @Override
    public String toString() {
        return description;
    }

    private void openLanes() throws JMSException {
        Inbox.Source chosen;
        try (ManagerSession port = site.connector().openSession(credentials)) {
            site.hastenDefinitions(port);
            chosen = defaultSubscription
                    .map(subscription -> subscription.choose(
                            Threads.await(port.admin().listTopics()),
                            site.connector().url().chooseClientId(source.clientId())))
                    .map(source::withSubscription)
                    .orElse(source);
        }
        for (int missing = sessions - lanes().size(); missing > 0; missing--) {
            Lane lane = new Lane(
                    this, site.jms().openInbox(chosen, ordered, credentials), endpoints, site.scheduler());
            if (!add(lane)) {
                lane.close();
                return;
            }
            lane.awaitMessage();
        }
        takeFailed().forEach(Lane::close);
        LOG.log(Level.INFO, "Delivering " + this);
    }

    private synchronized boolean add(Lane lane) {
        return !stopping && lanes.add(lane);
    }

    private synchronized List<Lane> lanes() {
        return List.copyOf(lanes);
    }

    private synchronized List<Lane> takeFailed() {
        List<Lane> taken = List.copyOf(failed);
        failed.clear();
        return taken;
    }

    private synchronized int awaitLanes(Duration patience) {
        Threads.waitUntil(this, () -> running == 0, patience);
        return running;
    }
}
