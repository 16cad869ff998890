package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.selector.Selector;
import io.lanner.spi.Address;
import io.lanner.spi.BranchId;
import io.lanner.spi.BranchPort;
import io.lanner.spi.Envelope;
import io.lanner.spi.Port;
import io.lanner.spi.QueueInfo;
import io.lanner.spi.ReaderSpec;
import io.lanner.spi.Received;
import io.lanner.spi.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The port, served by the engine in the caller's thread. It owns one client's readers, local work and temporary destinations. */
final class Client implements Port {
    /** One of this client's sessions, as message groups know it. */
    private record Session(Client client, long number) {}

    private final Engine engine;
    private final Map<Long, Reader> readers = new HashMap<>();
    private final Map<Scope.Local, Unit> localWork = new HashMap<>();
    private final Set<Address> temporaries = new HashSet<>();
    private String clientId = "";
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
    public CompletableFuture<Void> identify(String id, boolean exclusive) {
        return run(() -> {
            if (!clientId.isEmpty() || id.isEmpty()) {
                throw new MessageQueueException(
                        ErrorCode.MQ_ERROR_INVALID_PARAMETER, "A client id is set once, and is not empty.");
            }
            engine.clients.takeId(id, exclusive);
            clientId = id;
        });
    }

    @Override
    public CompletableFuture<Void> watch() {
        return serve(() -> engine.clients.watch(this));
    }

    @Override
    public CompletableFuture<Void> checkSend(Address destination) {
        return run(() -> {
            if (destination.isTopic()) {
                engine.topics.get(destination);
            } else {
                engine.catalog.getForSend(destination);
            }
        });
    }

    @Override
    public CompletableFuture<Void> declare(Address destination, Map<String, String> properties) {
        return serve(() -> engine.declare(destination, properties));
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listQueues() {
        return serve(
                () -> completedFuture(engine.queues().stream().map(Queue::info).toList()));
    }

    @Override
    public CompletableFuture<Address> createTemporary(Address.Kind kind) {
        return serve(() -> {
            Address address = kind == Address.Kind.TEMPORARY_TOPIC
                    ? engine.topics.createTemporary(this).address
                    : engine.catalog.createTemporary(this).address;
            temporaries.add(address);
            return completedFuture(address);
        });
    }

    @Override
    public CompletableFuture<Void> deleteTemporary(Address destination) {
        return run(() -> {
            boolean inUse = destination.isTopic()
                    ? !engine.topics.get(destination).subscribers.isEmpty()
                    : engine.catalog.get(destination).readers > 0;
            if (!temporaries.contains(destination)) {
                throw Refusals.notOwner(destination, "delete");
            }
            if (inUse) {
                throw new MessageQueueException(
                        ErrorCode.MQ_ERROR_SHARING_VIOLATION,
                        "Close the consumers of " + destination + " before deleting it.");
            }
            temporaries.remove(destination);
            drop(destination);
        });
    }

    @Override
    public CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery asked) {
        return serve(() -> {
            boolean transactional = !Scope.NONE.equals(scope);
            Delivery delivery = transactional ? Delivery.RECOVERABLE : asked;
            Unit unit = transactional ? unitOf(scope) : new Unit();
            engine.memory.checkSize(message, destination);
            List<Queue> queues = destination.isTopic()
                    ? engine.topics.get(destination).select(message, delivery, this)
                    : List.of(engine.catalog.getForSend(destination));
            engine.ledger.send(unit, queues, message, delivery, transactional);
            return transactional ? Futures.done() : engine.ledger.commit(unit);
        });
    }

    @Override
    public CompletableFuture<Long> openReader(ReaderSpec spec) {
        return withSelector(
                spec.selector(),
                selector -> serve(() -> {
                    Session session = new Session(this, spec.session());
                    if (!spec.source().isTopic()) {
                        return completedFuture(
                                open(new Reader(engine.catalog.getForRead(spec.source(), this), selector, session)));
                    }
                    Change change = new Change();
                    List<Queue> replaced = new ArrayList<>();
                    // The subscription has applied the selector by the time that a message is in its queue.
                    long id = open(new Reader(
                            engine.topics.subscribe(spec, selector, this, change, replaced),
                            Selector.parse(""),
                            session));
                    return engine.topics.write(change, replaced).thenApply(stored -> id);
                }));
    }

    @Override
    public CompletableFuture<Long> copyReader(long reader) {
        return serve(() -> {
            Reader original = reader(reader);
            return completedFuture(open(new Reader(original.queue, original.filter.selector, new Object())));
        });
    }

    @Override
    public CompletableFuture<Void> closeReader(long reader) {
        return run(() -> {
            close(reader(reader));
            readers.remove(reader);
        });
    }

    @Override
    public CompletableFuture<Void> unsubscribe(String name) {
        return serve(() -> engine.topics.unsubscribe(name, this));
    }

    @Override
    public CompletableFuture<Optional<Received>> browse(Address source, String selector, long afterLookupId) {
        return withSelector(
                selector, parsed -> completedFuture(new Browse(engine, this, source).after(afterLookupId, parsed)));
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
            if (closed) {
                return;
            }
            closed = true;
            // Every wait ends first, so that nothing that comes back below goes to one of these readers.
            readers.values().forEach(engine.dispatcher::stopWaiting);
            readers.values().forEach(this::close);
            readers.clear();
            temporaries.forEach(this::drop);
            localWork.values().forEach(engine.ledger::rollback);
            localWork.clear();
            engine.branches.abandon(this);
            engine.clients.closed(this);
        });
    }

    /** Returns the client id, or an empty string. */
    String clientId() {
        return clientId;
    }

    CompletableFuture<Void> run(Runnable call) {
        return serve(() -> {
            call.run();
            return Futures.done();
        });
    }

    <T> CompletableFuture<T> serve(Supplier<CompletableFuture<T>> call) {
        return engine.guard.serve(() -> {
            if (closed) {
                throw new MessageQueueException(ErrorCode.MQ_ERROR_INVALID_HANDLE, "The connection is closed.");
            }
            return call.get();
        });
    }

    /** Parses outside the guard. What the parser or the call throws fails the future. */
    private static <T> CompletableFuture<T> withSelector(String text, Function<Selector, CompletableFuture<T>> call) {
        return completedFuture(text).thenApply(Selector::parse).thenCompose(call);
    }

    private CompletableFuture<Optional<Received>> withHeld(long reader, Handover.Step step) {
        Handover handover = new Handover(engine, step);
        return handover.finish(serve(() -> handover.begin(reader(reader))));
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

    private long open(Reader reader) {
        reader.queue.readers++;
        lastReaderId++;
        readers.put(lastReaderId, reader);
        return lastReaderId;
    }

    private void close(Reader reader) {
        engine.dispatcher.release(reader);
        reader.queue.readers--;
        reader.queue.filters.close(reader.filter);
        engine.topics.readerClosed(reader.queue);
    }

    private void drop(Address temporary) {
        if (temporary.isTopic()) {
            engine.topics.deleteTemporary(engine.topics.get(temporary));
        } else {
            engine.catalog.deleteTemporary(engine.catalog.get(temporary));
        }
    }
}
