package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Destinations as one client sees and changes them: within its rights, here or through the directory. It owns its temporary ones. */
final class ClientDestinations {
    private final Engine engine;
    private final Client client;
    private final Rights rights;
    private final Set<Address> temporaries = new HashSet<>();

    ClientDestinations(Engine engine, Client client) {
        this.engine = engine;
        this.client = client;
        this.rights = client.rights;
    }

    CompletableFuture<Void> declare(Address destination, QueueProperties properties, Declaration how) {
        rights.checkDeclare(destination, properties, how);
        return !how.onlyNames(properties) && engine.directory.covers(destination)
                ? engine.directory.administer(
                        destination, client, (port, name) -> port.admin().declare(name, properties, how))
                : engine.administration.declare(destination, properties, how);
    }

    CompletableFuture<Void> delete(Address queue) {
        rights.check(Right.ADMINISTER, queue);
        return engine.directory.covers(queue)
                ? engine.directory.administer(
                        queue, client, (port, name) -> port.admin().deleteQueue(name))
                : engine.administration.delete(queue);
    }

    /** The rights come second, since a {@code PUBLIC=} name has no path until it has been looked up. */
    CompletableFuture<QueueInfo> describe(Address queue) {
        CompletableFuture<QueueInfo> found = engine.directory.covers(queue)
                ? engine.directory.describe(queue, client)
                : completedFuture(engine.catalog.describe(queue));
        return found.thenCompose(
                info -> client.run(() -> rights.checkSees(queue)).thenApply(seen -> info));
    }

    List<QueueInfo> list() {
        return engine.queues().stream()
                .filter(queue -> queue.outgoing == null && rights.sees(queue))
                .map(queue -> engine.catalog.describe(queue, false))
                .toList();
    }

    CompletableFuture<List<QueueInfo>> listPublic() {
        return engine.directory
                .list(client)
                .thenCompose(queues -> client.serve(() -> completedFuture(queues.stream()
                        .filter(queue -> rights.sees(Address.queue(queue.name())))
                        .toList())));
    }

    List<OutgoingInfo> listOutgoing() {
        return engine.forwarder.queues().stream()
                .filter(rights::sees)
                .map(queue -> requireNonNull(queue.outgoing).describe())
                .toList();
    }

    CompletableFuture<Void> pause(Address destination, boolean paused) {
        rights.check(Right.ADMINISTER, destination);
        return engine.forwarder.pause(engine.catalog.remote(destination), paused);
    }

    void createTemporary(Address destination) {
        if (!destination.isWellFormedTemporary() || engine.catalog.exists(destination)) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because(
                    "'" + destination + "' is not a new name for a temporary destination.");
        }
        if (destination.isTopic()) {
            engine.topics.createTemporary(destination, client);
        } else {
            Queue queue = new Queue(engine.ids.next(), destination, QueueSettings.DEFAULT, false);
            queue.owner = client;
            engine.catalog.add(queue);
        }
        temporaries.add(destination);
    }

    void deleteTemporary(Address destination) {
        boolean inUse = destination.isTopic()
                ? !engine.topics.get(destination).subscribers.isEmpty()
                : !engine.catalog.get(destination).readers.isEmpty();
        if (!temporaries.contains(destination)) {
            throw Refusals.notOwner(destination, "delete");
        }
        if (inUse) {
            throw ErrorCode.MQ_ERROR_SHARING_VIOLATION.because(
                    "Close the consumers of " + destination + " before deleting it.");
        }
        if (!destination.isTopic()) {
            engine.branches.checkNoneIsPreparedOn(engine.catalog.get(destination));
        }
        temporaries.remove(destination);
        drop(destination);
    }

    void dropTemporaries() {
        temporaries.forEach(this::drop);
    }

    private void drop(Address temporary) {
        if (temporary.isTopic()) {
            engine.topics.deleteTemporary(engine.topics.get(temporary));
        } else {
            Queue queue = engine.catalog.get(temporary);
            engine.catalog.remove(queue);
            Futures.forget(engine.discards.delete(queue));
        }
    }
}
