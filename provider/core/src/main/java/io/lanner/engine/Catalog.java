package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.ManagerInfo;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.transfer.HttpSite;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds queues by their names, and describes them. */
final class Catalog {

    private final Engine engine;
    private final String managerName;

    /** By the shortest name. */
    private final NameIndex<Queue> queues = new NameIndex<>();

    private final Map<Long, Queue> byNumber = new HashMap<>();

    private long version;

    Catalog(Engine engine, String managerName) {
        this.engine = engine;
        this.managerName = managerName;
        systemQueues().forEach(this::add);
    }

    /** Makes the queues that every manager has, and that have no records. */
    static List<Queue> systemQueues() {
        QueueSettings settings = QueueSettings.KEEPS_ALL;
        return List.of(
                new Queue(Records.DEAD_LETTERS_ID, Address.DEAD_LETTERS, settings, true),
                new Queue(Records.TRANSACTIONAL_DEAD_LETTERS_ID, Address.TRANSACTIONAL_DEAD_LETTERS, settings, true),
                new Queue(Records.SOURCE_JOURNAL_ID, Address.SOURCE_JOURNAL, settings, true));
    }

    Collection<Queue> all() {
        return queues.values();
    }

    Queue add(Queue queue) {
        namesChanged();
        queues.put(queue.address, queue, queue.hasOlderName());
        engine.cameOrWent(queue);
        if (queue.number != 0) {
            byNumber.put(queue.number, queue);
        }
        return queue;
    }

    /** Returns a number that changes whenever a name may have come to mean another queue, or none. */
    long version() {
        return version;
    }

    void namesChanged() {
        version++;
    }

    void remove(Queue queue) {
        engine.chute.shut(queue);
        namesChanged();
        queues.remove(queue.address);
        engine.cameOrWent(queue);
        byNumber.remove(queue.number);
    }

    ManagerInfo describeManager(Client viewer) {
        List<String> warnings = Stream.of(
                        engine.clones.warnings().stream(),
                        Statuses.damageWarnings(engine.queues(), viewer.rights),
                        engine.directory.publisher.warning().stream(),
                        engine.clients.problems.seenBy(viewer),
                        viewer.rights.isAdministrator()
                                ? Stream.concat(queues.warnings("queue"), engine.topics.warnings())
                                : Stream.<String>empty())
                .flatMap(each -> each)
                .toList();
        return new ManagerInfo(managerName, engine.id, engine.quotas.quotaKb, engine.quotas.chargedBytes(), warnings);
    }

    Stream<Queue> publicQueues() {
        return queues.values().stream().filter(Catalog::isPublic);
    }

    /** Tells, without parsing it, whether an address is the shortest name of one of this manager's queues. */
    boolean hasPath(Address address) {
        return queues.getAsSpelt(address) != null;
    }

    boolean exists(Address address) {
        return address.isTopic()
                ? engine.topics.find(address).isPresent()
                : find(address).isPresent();
    }

    /** Returns the path of the queue that a name means, or of its parent, as far as that can be told. */
    Address pathOf(Address address) {
        if (hasPath(address)) {
            return address;
        }
        FormatName name = FormatName.parse(address.name());
        if (isHere(name)) {
            return findParent(name)
                    .map(queue -> queue.address)
                    .orElse(name.hasMachineName() ? Address.of(name.asLocalPath()) : address);
        }
        return engine.routes.target(name).map(Routes.Target::path).orElse(address);
    }

    /** Returns a queue of this manager, but not a subqueue or a journal, if the name finds one. */
    Optional<Queue> find(Address address) {
        Queue queue = queues.getAsSpelt(address);
        if (queue != null || address.isTemporary()) {
            return Optional.ofNullable(queue);
        }
        FormatName name = FormatName.parse(address.name());
        return isHere(name) && (name.isSystem() || name.suffix().isEmpty()) ? findParent(name) : Optional.empty();
    }

    /** Returns a queue that other machines may post to. To them, any other is as good as missing. */
    Optional<Queue> findOpenToSrmp(Address address) {
        return find(address).filter(Queue::isOpenToSrmp);
    }

    /** Returns any queue. A subqueue appears by being asked for, so the caller must open it or let it vanish. */
    Queue get(Address address) {
        Queue queue = queues.getAsSpelt(address);
        if (queue != null) {
            return queue;
        }
        if (address.isTemporary()) {
            throw Refusals.notFound(address);
        }
        FormatName name = local(address);
        Queue parent = findParent(name).orElseThrow(() -> Refusals.notFound(address));
        return name.isSystem() || name.suffix().isEmpty() ? parent : childOf(parent, name.suffix());
    }

    /** Finds the queue that a stored property or a dead letter names, by the rule under which that may have been written. */
    Optional<Queue> findStored(Address address) {
        return find(address).or(() -> localPath(address).flatMap(queues::findOlder));
    }

    /** Tells whether two paths find one queue, or would once it is there. */
    boolean isSame(Address path, Address other) {
        return Names.isSame(path.name(), other.name()) && Objects.equals(queues.get(path), queues.get(other));
    }

    /** Refuses a name if declaring it would create a queue that may not have it. */
    void checkMayDeclare(Address address, Declaration how) {
        for (Address element : address.elements()) {
            if (!hasPath(element)) {
                localPath(element).ifPresent(path -> queues.checkMayDeclare(path, how));
            }
        }
    }

    /** Returns the path in a name that has one on this machine, without its suffix. */
    private Optional<Address> localPath(Address address) {
        return Optional.of(address)
                .filter(named -> named.kind() == Address.Kind.QUEUE)
                .map(named -> FormatName.parse(named.name()))
                .filter(name -> name.hasMachineName() && !name.isSystem() && isHere(name))
                .map(name -> Address.of(name.asLocalPath()));
    }

    /** Finds a journal or a subqueue as {@link NameIndex} finds a queue, or makes it. */
    private static Queue childOf(Queue parent, String suffix) {
        Queue asSpelt = parent.children.get(suffix);
        if (asSpelt != null) {
            return asSpelt;
        }
        String name = FormatName.parse("queue;" + suffix.strip()).suffix();
        if (Names.isSame(name, FormatName.JOURNAL)) {
            return parent.child(FormatName.JOURNAL);
        }
        String folded = Names.fold(name);
        Optional<String> olderMatch = Optional.empty();
        for (Queue child : parent.children.values()) {
            if (Names.fold(child.suffix).equals(folded)) {
                return child;
            }
            if (parent.hasOlderName() && child.suffix.equalsIgnoreCase(name)) {
                olderMatch = Optional.of(child.suffix);
            }
        }
        NameIndex.checkNew(name, olderMatch, "");
        return parent.child(name);
    }

    Queue getForRead(Address address, Client client) {
        Queue queue = get(address);
        if (queue.owner != null && !queue.owner.equals(client)) {
            throw Refusals.notOwner(address, "read from");
        }
        return queue;
    }

    /** Parses the name of a queue that has, or can have, an outgoing queue. */
    FormatName remote(Address address) {
        FormatName name = FormatName.parse(address.name());
        if (address.kind() != Address.Kind.QUEUE || isHere(name)) {
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because(
                    "'" + address + "' is on this machine, and has no outgoing queue.");
        }
        return name;
    }

    /** Returns the different queues that a name's elements find. Those on other machines stand for their outgoing queues. */
    List<Queue> getForSend(Address address) {
        Queue single = queues.getAsSpelt(address);
        if (single != null) {
            return List.of(checkTakesSends(single));
        }
        return address.elements().stream()
                .map(element ->
                        isHere(element) ? checkTakesSends(get(element)) : engine.forwarder.getForSend(remote(element)))
                .distinct()
                .toList();
    }

    /** Parses the name of one queue, and refuses it unless it is on this machine. */
    FormatName local(Address address) {
        if (address.elements().size() > 1) {
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because(
                    "'" + address + "' names several queues, which is only for sending.");
        }
        FormatName name = FormatName.parse(address.name());
        if (!isHere(name)) {
            throw elsewhere(name);
        }
        return name;
    }

    /** Returns why something cannot be done with a queue on another machine. */
    MessageQueueException elsewhere(FormatName name) {
        Optional<String> machine = engine.routes.target(name).map(Routes.Target::machine);
        if (machine.isEmpty() && name.form() == FormatName.Form.PUBLIC) {
            return Refusals.notFound(Address.of(name));
        }
        if (machine.isEmpty() && name.isHttp()) {
            return ErrorCode.MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE.because(
                    "'" + name + "' is on no machine that the settings name. Add peer.NAME.url=" + HttpSite.of(name)
                            + " to lanner.properties.");
        }
        if (machine.flatMap(engine.routes::nextHop).isPresent()) {
            return ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because(
                    "'" + name + "' is on another machine, whose queues can only be sent to from here."
                            + " For anything else, connect to it with a lanner:// URL.");
        }
        return ErrorCode.MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE.because(
                "'" + name + "' is on another machine than this one, '" + managerName + "'. "
                        + machine.map(Routes::noRoute).orElse("No peer that has been reached has that GUID."));
    }

    QueueInfo describe(Address address) {
        Queue queue = get(address);
        // Base priority belongs to the directory's entry, which a direct name does not consult.
        boolean direct =
                !address.isTemporary() && FormatName.parse(address.name()).isDirect();
        QueueInfo info = describe(queue, direct);
        queue.vanishIfUnused();
        return info;
    }

    QueueInfo describe(Queue queue, boolean direct) {
        QueueProperties properties = queue.settings.properties.withDefaults();
        Queue journal = queue.children.get(FormatName.JOURNAL);
        return new QueueInfo(
                queue.address.name(),
                formatName(queue),
                direct ? properties.withBasePriority(0) : properties,
                Instant.ofEpochMilli(queue.parent.createdMs),
                Instant.ofEpochMilli(queue.parent.modifiedMs),
                queue.messages,
                queue.account().chargedBytes,
                journal == null ? 0 : journal.messages,
                journal == null ? 0 : journal.chargedBytes,
                queue.children.values().stream()
                        .filter(Queue::isSubqueue)
                        .map(child -> child.suffix)
                        .toList(),
                queue.readers.size(),
                queue.outages.isAnyOn(),
                queue.departures());
    }

    static boolean isPublic(Queue queue) {
        return queue.number != 0 && !FormatName.parse(queue.address.name()).isPrivate();
    }

    private String formatName(Queue queue) {
        Queue parent = queue.parent;
        String ending = queue.suffix.isEmpty() ? "" : ";" + queue.suffix;
        if (parent.isReadOnly()) {
            return "MACHINE=" + engine.id + ";"
                    + FormatName.parse(parent.address.name()).suffix();
        }
        if (parent.number == 0) {
            return queue.address.name();
        }
        return (isPublic(parent)
                        ? "PUBLIC=" + guid(parent.number)
                        : "PRIVATE=%s\\%08x".formatted(engine.id, parent.number))
                + ending;
    }

    /** A public queue's GUID is the manager's with the queue's number mixed in, so each finds the other. */
    private UUID guid(long number) {
        return new UUID(engine.id.getMostSignificantBits(), engine.id.getLeastSignificantBits() ^ number);
    }

    private Optional<Queue> findParent(FormatName name) {
        return switch (name.form()) {
            case PUBLIC -> {
                UUID guid = UUID.fromString(name.location());
                long number = guid.getLeastSignificantBits() ^ engine.id.getLeastSignificantBits();
                yield Optional.ofNullable(byNumber.get(number))
                        .filter(queue -> isPublic(queue) && guid(number).equals(guid));
            }
            case PRIVATE ->
                Optional.ofNullable(byNumber.get(Long.parseLong(name.queue(), 16)))
                        .filter(queue -> !isPublic(queue));
            default -> {
                String path = name.asLocalPath().toString();
                // A temporary queue can be named in a string too, as an administration or a response queue is.
                yield Stream.of(Address.Kind.QUEUE, Address.Kind.TEMPORARY_QUEUE)
                        .map(kind -> queues.get(new Address(kind, path)))
                        .filter(Objects::nonNull)
                        .findFirst();
            }
        };
    }

    boolean isHere(Address address) {
        return address.kind() != Address.Kind.QUEUE || hasPath(address) || isHere(FormatName.parse(address.name()));
    }

    boolean isHere(FormatName name) {
        String location = name.location();
        return switch (name.form()) {
            case PUBLIC -> UUID.fromString(location).getMostSignificantBits() == engine.id.getMostSignificantBits();
            case PRIVATE, MACHINE -> location.equals(engine.id.toString());
            case DIRECT_HTTP, DIRECT_HTTPS ->
                engine.routes
                                .site()
                                .filter(site -> site.has(name) || site.has(name, managerName))
                                .isPresent()
                        && engine.routes.target(name).isEmpty();
            default -> FormatName.isThisMachine(location) || Names.isSame(location, managerName);
        };
    }

    private static Queue checkTakesSends(Queue queue) {
        if (queue.isReadOnly()) {
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because(queue.address
                    + " is filled by the queue manager. Applications can receive from it, but not send to it.");
        }
        if (queue.isSubqueue()) {
            queue.vanishIfUnused();
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because(
                    queue.address + " is a subqueue. Send to its parent, and move the message.");
        }
        return queue;
    }
}
