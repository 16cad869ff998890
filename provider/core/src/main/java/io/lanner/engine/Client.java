package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import io.lanner.spi.BranchId;
import io.lanner.spi.BranchPort;
import io.lanner.spi.Envelope;
import io.lanner.spi.Port;
import io.lanner.spi.QueueInfo;
import io.lanner.spi.Received;
import io.lanner.spi.Scope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The port, served by the engine in the caller's thread. It owns one client's readers, local work and temporary queues. */
final class Client implements Port {
    private final Engine engine;
    private final Map<Long, Reader> readers = new HashMap<>();
    private final Map<Scope.Local, Unit> localWork = new HashMap<>();
    private final Set<Queue> temporaries = new HashSet<>();
    private long lastReaderId;
    private boolean closed;

    Client(Engine engine) {
        this.engine = engine;
    }

    @Override
    public UUID managerId() {
        return engine.id;
    }

    @Override
    public BranchPort branches() {
        return new ClientBranches(this, engine.guard, engine.branches);
    }

    @Override
    public CompletableFuture<Void> checkSend(Address destination) {
        return run(() -> engine.catalog.getForSend(destination));
    }

    @Override
    public CompletableFuture<Void> declare(Address destination, Map<String, String> properties) {
        return serve(() -> engine.catalog.declare(destination, properties));
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listQueues() {
        return serve(() ->
                completedFuture(engine.catalog.all().stream().map(Queue::info).toList()));
    }

    @Override
    public CompletableFuture<Address> createTemporary(Address.Kind kind) {
        return serve(() -> {
            Queue queue = engine.catalog.createTemporary(kind, this);
            temporaries.add(queue);
            return completedFuture(queue.address);
        });
    }

    @Override
    public CompletableFuture<Void> deleteTemporary(Address destination) {
        return run(() -> {
            Queue queue = engine.catalog.get(destination);
            if (!temporaries.contains(queue)) {
                throw notOwner(queue, "delete");
            }
            if (queue.readers > 0) {
                throw new MessageQueueException(
                        ErrorCode.MQ_ERROR_SHARING_VIOLATION,
                        "Close the consumers of " + destination + " before deleting it.");
            }
            temporaries.remove(queue);
            engine.catalog.deleteTemporary(queue);
        });
    }

    @Override
    public CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery delivery) {
        return serve(() -> {
            boolean transactional = !Scope.NONE.equals(scope);
            Unit unit = transactional ? unitOf(scope) : new Unit();
            engine.ledger.send(unit, destination, message, delivery, transactional);
            return transactional ? Futures.done() : engine.ledger.commit(unit);
        });
    }

    @Override
    public CompletableFuture<Long> openReader(Address source) {
        return serve(() -> {
            Queue queue = engine.catalog.get(source);
            if (queue.isTemporary() && !temporaries.contains(queue)) {
                throw notOwner(queue, "receive from");
            }
            queue.readers++;
            lastReaderId++;
            readers.put(lastReaderId, new Reader(queue));
            return completedFuture(lastReaderId);
        });
    }

    @Override
    public CompletableFuture<Void> closeReader(long reader) {
        return run(() -> {
            closeReader(reader(reader));
            readers.remove(reader);
        });
    }

    @Override
    public CompletableFuture<Boolean> claim(long reader, boolean wait) {
        return serve(() -> engine.dispatcher.claim(reader(reader), wait));
    }

    @Override
    public CompletableFuture<Void> release(long reader) {
        return run(() -> engine.dispatcher.release(reader(reader)));
    }

    @Override
    public CompletableFuture<Optional<Received>> inspect(long reader) {
        return withHeld(reader, (holder, entry) -> Futures.done());
    }

    @Override
    public CompletableFuture<Optional<Received>> deliver(long reader, Scope scope) {
        return withHeld(reader, (holder, entry) -> {
            Unit unit = Scope.NONE.equals(scope) ? null : unitOf(scope);
            holder.held = null;
            return unit == null ? engine.ledger.acknowledge(List.of(entry)) : engine.ledger.deliver(unit, entry);
        });
    }

    private CompletableFuture<Optional<Received>> withHeld(long reader, Handover.Step step) {
        Handover handover = new Handover(engine, step);
        return handover.finish(serve(() -> handover.begin(reader(reader))));
    }

    @Override
    public CompletableFuture<Void> commit(Scope.Local work) {
        return serve(() -> engine.ledger.commit(finish(work)));
    }

    @Override
    public CompletableFuture<Void> acknowledge(Scope.Local work) {
        return serve(() -> {
            Unit unit = finish(work);
            return unit.sends.isEmpty() ? engine.ledger.acknowledge(unit.removals) : engine.ledger.commit(unit);
        });
    }

    @Override
    public CompletableFuture<Void> rollback(Scope.Local work) {
        return run(() -> engine.ledger.rollback(finish(work)));
    }

    @Override
    public void close() {
        engine.guard.run(() -> {
            closed = true;
            // Every wait ends first, so that nothing that comes back below goes to one of these readers.
            readers.values().forEach(engine.dispatcher::stopWaiting);
            readers.values().forEach(this::closeReader);
            readers.clear();
            temporaries.forEach(engine.catalog::deleteTemporary);
            temporaries.clear();
            localWork.values().forEach(engine.ledger::rollback);
            localWork.clear();
            engine.branches.abandon(this);
        });
    }

    CompletableFuture<Void> run(Runnable call) {
        return serve(() -> {
            call.run();
            return Futures.done();
        });
    }

    private <T> CompletableFuture<T> serve(Supplier<CompletableFuture<T>> call) {
        return engine.guard.serve(() -> {
            if (closed) {
                throw new MessageQueueException(ErrorCode.MQ_ERROR_INVALID_HANDLE, "The connection is closed.");
            }
            return call.get();
        });
    }

    private Unit unitOf(Scope scope) {
        return scope instanceof BranchId branch
                ? engine.branches.unitOf(branch)
                : localWork.computeIfAbsent((Scope.Local) scope, work -> new Unit());
    }

    private Unit finish(Scope.Local work) {
        Unit unit = localWork.remove(work);
        return unit != null ? unit : new Unit();
    }

    private Reader reader(long id) {
        Reader reader = readers.get(id);
        if (reader == null) {
            throw new MessageQueueException(ErrorCode.MQ_ERROR_INVALID_HANDLE, "The consumer is closed.");
        }
        return reader;
    }

    private void closeReader(Reader reader) {
        engine.dispatcher.release(reader);
        reader.queue.readers--;
    }

    private static MessageQueueException notOwner(Queue queue, String action) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_ACCESS_DENIED,
                "Only the connection that created " + queue.address + " can " + action + " it.");
    }
}
