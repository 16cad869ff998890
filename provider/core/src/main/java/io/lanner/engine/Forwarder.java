package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.api.QueueKind;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.support.Throttle;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The outgoing queues, and the couriers that empty them. A queue appears with its first message, and goes once it is idle. */
final class Forwarder {
    private static final Logger LOG = System.getLogger(Forwarder.class.getName());
    private static final long IDLE_MS = 300_000;
    private static final long WARNING_INTERVAL_MS = 60_000;

    /** A poster chooses where its receipts go, and each queue costs a record and a courier. Windows names one for each stream. */
    private static final int MAX_QUEUES_FOR_RECEIPTS = 10_000;

    private final Engine engine;
    private final Routes routes;
    private final boolean forwards;
    private final Map<Address, Outgoing> outgoing = new HashMap<>();
    /** Of the links to other Lanners. By SRMP each destination has its own, as one that sends no receipt would stop all. */
    private final Map<String, Courier> couriers = new TreeMap<>(Names.ORDER);

    private final Throttle warnings = new Throttle(WARNING_INTERVAL_MS);

    private boolean started;
    private boolean tidyScheduled;

    Forwarder(Engine engine, boolean forwards) {
        this.engine = engine;
        this.routes = engine.routes;
        this.forwards = forwards;
        routes.links().stream()
                .filter(PortLink.class::isInstance)
                .forEach(link -> couriers.put(link.name, new Courier(engine, link)));
    }

    void start() {
        if (forwards) {
            started = true;
            routes.links().forEach(Link::keepUp);
            allCouriers().forEach(Courier::start);
        }
    }

    List<Queue> queues() {
        return outgoing.values().stream().map(each -> each.queue).toList();
    }

    Outgoing add(Outgoing added) {
        added.courier = routes.nextHop(added.machine)
                .map(link -> link instanceof SrmpLink srmp ? ownCourier(srmp, added.queue) : couriers.get(link.name))
                .orElse(null);
        outgoing.put(added.queue.address, added);
        tidyLater();
        return added;
    }

    /** Only its own peer's answer can settle a flight, so one whose peer has left the settings waits for it to return. */
    void restore(Flight flight) {
        flight.entries().values().forEach(entry -> entry.queue.locked.insert(entry.place()));
        Courier courier = courierOf(flight);
        if (courier != null) {
            courier.restore(flight);
            return;
        }
        for (Entry entry : flight.entries().values()) {
            requireNonNull(entry.queue.outgoing).putOff = "Messages that went to peer " + flight.peer()
                    + " have no answer yet. Put peer." + flight.peer() + ".url back in lanner.properties.";
        }
    }

    /** Returns a remote queue's outgoing queue, which is made if there is a route. */
    Outgoing get(FormatName name) {
        if (name.isSystem() || !name.suffix().isEmpty()) {
            throw engine.catalog.elsewhere(name);
        }
        Routes.Target target = routes.target(name).orElseThrow(() -> engine.catalog.elsewhere(name));
        Outgoing found = outgoing.get(target.queue());
        if (found == null) {
            checkRoute(name, target.machine());
            found = add(new Outgoing(engine.ids.next(), target.queue(), target.machine()));
            // It can be used at once: the log keeps its record ahead of its messages.
            Futures.forget(write(found));
        }
        found.used = true;
        found.inherited &= !found.isIdle();
        return found;
    }

    /** Returns the queue that a message for a remote one goes in. */
    Queue getForSend(FormatName name) {
        Outgoing found = get(name);
        if (found.courier == null) {
            checkRoute(name, found.machine);
        }
        if (name.needsDirectory()) {
            engine.directory
                    .cached(name)
                    .ifPresent(
                            entry -> setBasePriority(found, entry.properties().basePriority()));
        }
        return found.queue;
    }

    /** Refuses a receipt for a post if it would need another outgoing queue, and there are too many. */
    void checkRoomForReceipt(Address destination) {
        if (outgoing.size() < MAX_QUEUES_FOR_RECEIPTS || engine.catalog.isHere(destination)) {
            return;
        }
        Optional<Routes.Target> target = routes.target(engine.catalog.remote(destination));
        if (target.isPresent() && !outgoing.containsKey(target.get().queue())) {
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("'" + destination + "' has no outgoing queue, and"
                    + " receipts for SRMP get no more once there are " + MAX_QUEUES_FOR_RECEIPTS + ". There are "
                    + outgoing.size() + "; see outgoing list.");
        }
    }

    /** Hears of a public queue's new base priority, which also applies to the messages that are waiting. */
    void setBasePriority(Address path, int basePriority) {
        Outgoing found = outgoing.get(path);
        if (found != null) {
            setBasePriority(found, basePriority);
        }
    }

    CompletableFuture<Void> pause(FormatName name, boolean paused) {
        Outgoing found = get(name);
        found.paused = paused;
        engine.dispatcher.dispatch(found.queue);
        return write(found);
    }

    /** Hears that an outgoing queue has changed. */
    void changed(Outgoing changed) {
        if (changed.courier != null) {
            changed.courier.offer(changed);
        }
    }

    /** Hears that a link is up. */
    void wake(Link link) {
        allCouriers().stream().filter(courier -> courier.link.equals(link)).forEach(Courier::wake);
    }

    void warnOfRefusal(Queue queue, String reason) {
        if (warnings.passes(engine.guard.steadyMs())) {
            LOG.log(
                    Level.WARNING,
                    "A message to " + queue.address + " is undeliverable; if recoverable, it is a dead letter here. "
                            + reason);
        }
    }

    private Set<Courier> allCouriers() {
        Set<Courier> all = new LinkedHashSet<>(couriers.values());
        outgoing.values().stream()
                .map(each -> each.courier)
                .filter(Objects::nonNull)
                .forEach(all::add);
        return all;
    }

    private Courier ownCourier(SrmpLink link, Queue queue) {
        if (link.kindOf(queue) == QueueKind.TRANSACTIONAL) {
            queue.configure(new QueueSettings(queue.settings.properties.withKind(QueueKind.TRANSACTIONAL)));
        }
        Courier courier = new Courier(engine, link);
        if (started) {
            courier.start();
        }
        return courier;
    }

    private @Nullable Courier courierOf(Flight flight) {
        List<Outgoing> destinations = flight.entries().values().stream()
                .map(entry -> requireNonNull(entry.queue.outgoing))
                .distinct()
                .toList();
        SrmpLink link = destinations.size() == 1 ? destinations.get(0).queue.srmpLink() : null;
        return link != null && Names.isSame(link.name, flight.peer())
                ? destinations.get(0).courier
                : couriers.get(flight.peer());
    }

    private void setBasePriority(Outgoing found, int basePriority) {
        if (found.basePriority != basePriority) {
            found.basePriority = basePriority;
            Futures.forget(write(found));
        }
    }

    private void checkRoute(FormatName name, String machine) {
        if (routes.nextHop(machine).isEmpty()) {
            throw engine.catalog.elsewhere(name);
        }
    }

    private CompletableFuture<Void> write(Outgoing changed) {
        return engine.log.append(new Change().put(Records.key(changed.queue.id), NetworkRecords.outgoing(changed)));
    }

    private void tidyLater() {
        if (!tidyScheduled) {
            tidyScheduled = true;
            engine.guard.after(IDLE_MS, this::tidy);
        }
    }

    /** Replies to temporary queues would otherwise leave an outgoing queue each. */
    private void tidy() {
        tidyScheduled = false;
        for (Outgoing each : List.copyOf(outgoing.values())) {
            if (each.isIdle() && !each.used) {
                outgoing.remove(each.queue.address);
                Futures.forget(engine.log.append(new Change().delete(Records.key(each.queue.id))));
            }
            each.used = !each.isIdle();
        }
        // Senders then ask for their queues again, which also shows that those are in use.
        engine.catalog.namesChanged();
        if (!outgoing.isEmpty()) {
            tidyLater();
        }
    }
}
