package io.lanner.ra;

import io.lanner.api.MessageQueueException;
import io.lanner.connect.Connector;
import java.util.Optional;
import io.lanner.config.UrlParameters;
import io.lanner.jms.session.JmsConnector;
import io.lanner.connect.LannerXaResource;
import io.lanner.ra.work.Errand;
import io.lanner.ra.work.Obstacles;
import io.lanner.ra.work.ProblemReport;
import io.lanner.ra.work.Scheduler;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** A running adapter's way to its queue manager, whether or not that is there. Thread-safe. */
final class Site implements AutoCloseable {
    /** WildFly starts an adapter for each definition, and a bean must know of those too. */
    private static final List<Site> OPEN = new CopyOnWriteArrayList<>();

    private final String url;
    private final JmsConnector jms;
 private final Connector connector;
    private final XAResource recovery;
    private final Scheduler scheduler;
    private final Obstacles obstacles;
    private final Definitions definitions = new Definitions(this);

    /** Has nothing to do but report a manager that is away or a wrong password, even if no bean would. */
    private final Errand signOn;

    /** Starts an embedded manager, so that a locked or damaged store shows at once. */
    Site(String url, Scheduler scheduler) throws JMSException {
        this.url = url;
        this.scheduler = scheduler;
        this.jms = new JmsConnector(url, Optional.empty());
 this.connector = jms.connector();
        this.obstacles = alike().findAny()
                .map(site -> site.obstacles)
                .orElseGet(() -> new Obstacles(UrlParameters.location(url)));
        try {
            ManagerSession port = openPort();
            this.recovery = new LannerXaResource(port);
            this.signOn =
                    new Errand("sign on", () -> {}, port, obstacles, new ProblemReport(this::openPort), scheduler);
            signOn.begin();
        } catch (JMSException | RuntimeException e) {
            jms.close();
            throw e;
        }
        OPEN.add(this);
    }

    JmsConnector jms() {
 return jms;
 }

 Connector connector() {
        return connector;
    }

    /** Opens a port as the URL's user, without waiting for a remote manager. */
    ManagerSession openPort() {
        return connector.openSessionAtOnce(null);
    }

    /** Tells whether the queue manager is there, and has a queue or topic. */
    boolean has(Destination destination) {
        try (ManagerSession port = connector.openSession()) {
            String name = destination.toString();
            port.checkSend(destination instanceof Topic ? Address.topic(name) : Address.queue(name))
                    .join();
            return true;
        } catch (MessageQueueException | CompletionException e) {
            return false;
        }
    }

    XAResource recovery() {
        return recovery;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    /** Returns an errand that has not begun, for a user or else the URL's. */
    Errand errand(String purpose, @Nullable Credentials credentials, Errand.Task task) {
        return new Errand(
                purpose,
                task,
                connector.openSessionAtOnce(credentials),
                obstacles,
                new ProblemReport(this::openPort),
                scheduler);
    }

    void define(AdministeredDestination destination) throws JMSException {
        definitions.apply(destination);
    }

    /** Tries the definitions that are waiting for this manager, so that a bean does not create their queues first. */
    void hastenDefinitions(ManagerSession port) {
        alike().forEach(site -> site.definitions.hasten(port));
    }

    @Override
    public void close() {
        OPEN.remove(this);
        definitions.close();
        signOn.close();
        jms.close();
    }

    private Stream<Site> alike() {
        return OPEN.stream().filter(site -> site.url.equals(url));
    }
}
