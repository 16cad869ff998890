package io.lanner.engine;

import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.transfer.HttpSite;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds the machine that a name means, and the link that leads there. */
final class Routes {
    /** Where a message goes: its outgoing queue's name, and the machine that it is on. */
    record Target(Address queue, String machine) {
        /** Returns the name that rights go by. */
        Address path() {
            FormatName name = FormatName.parse(queue.name());
            return Address.of(
                    new FormatName(FormatName.Form.PATH, machine, name.isPrivate(), name.queue(), name.suffix()));
        }
    }

    private record Machine(long recordId, UUID id) {}

    private final Engine engine;
    private final Map<String, Link> links = new TreeMap<>(Names.ORDER);
    private final Map<String, String> routes = new TreeMap<>(Names.ORDER);

    /** The identity that each peer had when it was last reached, for {@code PRIVATE=} names. */
    private final Map<String, Machine> machines = new TreeMap<>(Names.ORDER);

    private final Optional<HttpSite> site;

    Routes(Engine engine, Topology topology) {
        this.engine = engine;
        this.site = topology.srmp().site();
        topology.peers().forEach(peer -> links.put(peer.name(), new PortLink(engine, peer)));
        topology.srmp().peers().forEach(peer -> links.put(peer.name(), new SrmpLink(engine, peer)));
        routes.putAll(topology.routes());
    }

    static String noRoute(String machine) {
        return "There is no route to '" + machine + "'. Add peer." + machine + ".url or route." + machine
                + " to lanner.properties.";
    }

    Collection<Link> links() {
        return links.values();
    }

    Stream<SrmpLink> srmpLinks() {
        return links.values().stream().filter(SrmpLink.class::isInstance).map(SrmpLink.class::cast);
    }

    /** Returns where this queue manager takes SRMP posts, if it does. Needs no guard. */
    Optional<HttpSite> site() {
        return site;
    }

    /** Finds another Lanner. */
    Optional<PortLink> peer(String name) {
        return links.get(name) instanceof PortLink link ? Optional.of(link) : Optional.empty();
    }

    /** Returns the URL of a queue on a machine that is reached by SRMP. */
    Optional<FormatName> httpName(FormatName name) {
        return target(name)
                .map(target -> links.get(target.machine()))
                .filter(SrmpLink.class::isInstance)
                .map(link -> ((SrmpLink) link).peer.site().nameOf(name));
    }

    Optional<Link> nextHop(String machine) {
        String direct = links.containsKey(machine) ? machine : routes.get(Topology.ANY_MACHINE);
        return Optional.ofNullable(routes.getOrDefault(machine, direct)).map(links::get);
    }

    void restore(long recordId, String peer, UUID id) {
        machines.put(peer, new Machine(recordId, id));
    }

    void reached(String peer, UUID id) {
        Machine known = machines.get(peer);
        if (known == null || !known.id().equals(id)) {
            long recordId = known == null ? engine.ids.next() : known.recordId();
            restore(recordId, peer, id);
            engine.catalog.namesChanged();
            Futures.forget(
                    engine.log.append(new Change().put(Records.key(recordId), NetworkRecords.machine(peer, id))));
        }
    }

    /**
     * Returns the one spelling that all names of a remote queue share, so that its messages keep their order. A public queue
     * has a second, direct one, which has no base priority.
     */
    Optional<Target> target(FormatName name) {
        return switch (name.form()) {
            case PUBLIC -> engine.directory.cached(name).flatMap(entry -> target(FormatName.parse(entry.name())));
            case PRIVATE, MACHINE ->
                machines.entrySet().stream()
                        .filter(machine -> machine.getValue().id().toString().equals(name.location()))
                        .findFirst()
                        .map(machine -> new Target(Address.of(name), machine.getKey()));
            case PATH, DIRECT_OS, DIRECT_TCP -> Optional.of(on(machineAt(name.location()), name));
            case DIRECT_HTTP, DIRECT_HTTPS ->
                srmpLinks()
                        .filter(link -> link.peer.site().has(name))
                        .findFirst()
                        .or(() -> srmpLinks()
                                .filter(link -> link.peer.site().has(name, link.name))
                                .findFirst())
                        .map(link -> on(link.name, name));
        };
    }

    private static Target on(String machine, FormatName name) {
        FormatName.Form form = name.isDirect() && !name.isPrivate() ? FormatName.Form.DIRECT_OS : FormatName.Form.PATH;
        return new Target(
                Address.of(new FormatName(form, machine, name.isPrivate(), name.queue(), name.suffix())), machine);
    }

    private String machineAt(String location) {
        if (links.containsKey(location) || routes.containsKey(location)) {
            return location;
        }
        List<Link> atThatHost =
                links.values().stream().filter(link -> link.isKnownAs(location)).toList();
        return atThatHost.size() == 1 ? atThatHost.get(0).name : location;
    }
}
