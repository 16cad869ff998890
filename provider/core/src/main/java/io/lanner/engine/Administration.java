package io.lanner.engine;

import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueProperties;
import io.lanner.api.Values;
import io.lanner.log.Change;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates, changes, purges and deletes queues. Each is one record's change, and messages are dropped only after it. */
final class Administration {
    private final Engine engine;
    private final Catalog catalog;

    /** The last queue's number. None is given twice, so an old format name never finds a new queue. */
    long lastNumber;

    Administration(Engine engine) {
        this.engine = engine;
        this.catalog = engine.catalog;
    }

    CompletableFuture<Void> declare(Address address, QueueProperties properties, Declaration how) {
        catalog.checkMayDeclare(address, how);
        Change change = new Change();
        try {
            declare(address, properties, how, change);
        } catch (RuntimeException refusal) {
            // What was created before the refusal can be used, so the log must have it.
            Futures.forget(write(change));
            throw refusal;
        }
        // A queue can be used at once: the log keeps its record ahead of its messages.
        return engine.directory.publisher.after(write(change));
    }

    private void declare(Address address, QueueProperties properties, Declaration how, Change change) {
        if (address.isTopic()) {
            engine.topics.declare(address, properties, how, change);
        } else if (how.onlyNames(properties)) {
            address.elements().stream().filter(catalog::isHere).forEach(element -> ensure(element, how, change));
        } else {
            declareQueue(address, properties, how, change);
        }
        QueueSettings.targetsOf(properties).values().forEach(target -> ensure(target, Declaration.PROVISIONAL, change));
    }

    /** Returns a destination's properties, unless it is missing or has only been named by a bean. */
    Optional<QueueProperties> settledProperties(Address address) {
        return address.isTopic()
                ? engine.topics.find(address).map(topic -> topic.settings.properties)
                : catalog.find(address).filter(queue -> !queue.provisional).map(queue -> queue.settings.properties);
    }

    CompletableFuture<Void> setQuota(long quotaKb) {
        engine.chute.shutAll();
        engine.quotas.quotaKb = Values.quota("The queue manager's quota", Long.toString(quotaKb));
        return write(putManager(new Change()));
    }

    CompletableFuture<Void> delete(Address address) {
        Queue queue = catalog.get(address);
        checkHasRecord(queue, "deleted");
        engine.branches.checkNoneIsPreparedOn(queue);
        queue.takesCommits = false;
        catalog.remove(queue);
        engine.directory.publisher.changed(queue);
        return engine.directory.publisher.after(afterwards(
                new Change().put(Records.key(queue.id), Records.deletedQueue(queue)),
                () -> engine.discards.delete(queue)));
    }

    CompletableFuture<Void> purge(Reader reader) {
        reader.checkAccess("purge it", Access.RECEIVE, Reader.MAY_PURGE);
        Queue queue = reader.queue;
        Change change = new Change();
        Purge purge = engine.discards.beginPurge(queue, engine.ids.next(), change);
        if (queue.stored) {
            change.put(Records.key(purge.id), Records.purge(queue));
        }
        return afterwards(change, () -> engine.discards.finishPurge(queue, purge));
    }

    Change putManager(Change change) {
        return change.put(
                Records.key(Records.MANAGER_ID), Records.manager(engine.id, engine.quotas.quotaKb, lastNumber));
    }

    /** Creates the queue that a name needs, which for a journal or a subqueue is its parent. */
    private void ensure(Address address, Declaration how, Change change) {
        if (catalog.find(address).isPresent()) {
            return;
        }
        FormatName name = address.isTemporary() ? null : catalog.local(address);
        if (name == null || !hasPath(name)) {
            catalog.get(address).vanishIfUnused();
        } else if (catalog.find(pathOf(name)).isEmpty()) {
            create(pathOf(name), how, change);
        }
    }

    private void declareQueue(Address address, QueueProperties properties, Declaration how, Change change) {
        FormatName name = catalog.local(address);
        checkTargets(properties, name);
        boolean exists = catalog.find(address).isPresent();
        if (exists && how == Declaration.CREATE) {
            throw ErrorCode.MQ_ERROR_QUEUE_EXISTS.because("Queue '" + address + "' already exists.");
        }
        if (!exists
                && how != Declaration.UPDATE
                && (!hasPath(name) || !name.suffix().isEmpty())) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because(
                    "A queue is created from a path such as orders or .\\orders, not from '" + address + "'.");
        }
        Queue queue = exists || how == Declaration.UPDATE
                ? catalog.get(address)
                : create(pathOf(name), Declaration.PROVISIONAL, change);
        checkHasRecord(queue, "changed");
        QueueProperties before = queue.settings.properties;
        QueueProperties changed = before.with(properties.asMap());
        checkKind(queue, changed.kind());
        // MSMQ ignores a base priority where it has no meaning.
        int basePriority = Catalog.isPublic(queue) && !name.isDirect() ? changed.basePriority() : before.basePriority();
        changed = changed.basePriority() == basePriority ? changed : changed.withBasePriority(basePriority);
        boolean provisional = queue.provisional && how == Declaration.PROVISIONAL;
        if (!changed.equals(before) || provisional != queue.provisional) {
            queue.provisional = provisional;
            queue.modifiedMs = engine.guard.nowMs();
            engine.dispatcher.configure(queue, new QueueSettings(changed));
            engine.directory.publisher.changed(queue);
            change.put(Records.key(queue.id), Records.queue(queue));
        }
    }

    private Queue create(Address path, Declaration how, Change change) {
        engine.log.checkRoomToGrow();
        Queue queue = new Queue(engine.ids.next(), path, QueueSettings.DEFAULT, true);
        queue.number = ++lastNumber;
        queue.unicodeName = true;
        queue.createdMs = engine.guard.nowMs();
        queue.modifiedMs = queue.createdMs;
        queue.provisional = how == Declaration.PROVISIONAL;
        putManager(change).put(Records.key(queue.id), Records.queue(queue));
        engine.directory.publisher.changed(queue);
        return catalog.add(queue);
    }

    /** Checks everything that creating the queues that some properties name could fail on, before anything is changed. */
    void checkTargets(QueueProperties properties, @Nullable FormatName owner) {
        QueueSettings.targetsOf(properties).forEach((property, address) -> checkTarget(property, address, owner));
    }

    private void checkTarget(String property, Address address, @Nullable FormatName owner) {
        FormatName name = catalog.local(address);
        boolean isChild = !name.isSystem() && !name.suffix().isEmpty();
        if (isChild || (owner != null && catalog.isSame(pathOf(name), pathOf(owner)))) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    property + " must be another queue, and no journal or subqueue; not '" + address + "'.");
        }
        if (!hasPath(name)) {
            catalog.get(address);
        }
        catalog.checkMayDeclare(address, Declaration.PROVISIONAL);
    }

    private static void checkKind(Queue queue, QueueKind kind) {
        boolean isOpen = queue.provisional && queue.chargedBytes == 0;
        if (kind != queue.settings.kind && !isOpen) {
            throw ErrorCode.MQ_ERROR_PROPERTY_NOTALLOWED.because(
                    "Queue '" + queue.address + "' is of the kind " + queue.settings.kind + ", and cannot become "
                            + kind + ". Drain and delete it first, or use another name.");
        }
    }

    private static void checkHasRecord(Queue queue, String verb) {
        if (queue.number == 0) {
            queue.vanishIfUnused();
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because("'" + queue.address
                    + "' belongs to the queue manager, a connection or another queue, and cannot be " + verb + ".");
        }
    }

    private static boolean hasPath(FormatName name) {
        return !name.isSystem() && name.hasMachineName();
    }

    private static Address pathOf(FormatName name) {
        return Address.of(name.asLocalPath());
    }

    private CompletableFuture<Void> write(Change change) {
        return engine.storage.write(change, () -> {}, () -> {});
    }

    private CompletableFuture<Void> afterwards(Change change, Supplier<CompletableFuture<Void>> next) {
        return write(change).thenCompose(stored -> engine.guard.serve(next));
    }
}
