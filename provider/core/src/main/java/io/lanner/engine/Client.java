package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.ManagerInfo;
import io.lanner.api.MessageQueueException;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.selector.Selector;
import io.lanner.spi.Address;
import io.lanner.spi.BranchId;
import io.lanner.spi.BranchPort;
import io.lanner.spi.Claim;
import io.lanner.spi.Declaration;
import io.lanner.spi.Envelope;
import io.lanner.spi.Guest;
import io.lanner.spi.PeerPort;
import io.lanner.spi.Port;
import io.lanner.spi.ReaderSpec;
import io.lanner.spi.Received;
import io.lanner.spi.Scope;
import io.lanner.spi.UserPort;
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
import org.jspecify.annotations.Nullable;

/** The port, served by the engine in the caller's thread. It owns one client's readers, local work and temporary destinations. */
final class Client implements Guest.TicketPort, User.Ending {
    /** One of this client's sessions, as message groups know it. */
    private record Session(Client client, long number) {}

    final Rights rights;

    private final Engine engine;
    private final String userName;

    /** Null unless it is a remote client's. */
    private final @Nullable Visit visit;

    private final Sends sends;
    private final ClientPeer peer;
    private final Map<Long, Reader> readers = new HashMap<>();
    private final Map<Scope.Local, Unit> localWork = new HashMap<>();
    private final Set<Address> temporaries = new HashSet<>();
    private String clientId = "";

    private long lastReaderId;
    /** Null while it is open. */
    private @Nullable MessageQueueException closed;

    Client(Engine engine, User user, @Nullable Visit visit) {
        this.engine = engine;
        this.userName = user.name;
        this.visit = visit;
        this.rights = new Rights(engine, user);
        this.sends = new Sends(engine, this);
        this.peer = new ClientPeer(engine, this);
    }

    @Override
    public UUID managerId() {
        return engine.id;
    }

    @Override
    public String user() {
        return userName;
    }

    @Override
    public BranchPort branches() {
        return new ClientBranches(this, engine.guard, engine.branches);
    }

    @Override
    public UserPort users() {
        return new ClientUsers(this, engine.users);
    }

    @Override
    public PeerPort peers() {
        return peer;
    }

    @Override
    public CompletableFuture<Void> ready() {
        return Futures.done();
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
        return serve(() -> sends.check(destination));
    }

    @Override
    public CompletableFuture<Void> declare(Address destination, QueueProperties properties, Declaration how) {
        return serve(() -> {
            rights.checkDeclare(destination, properties, how);
            boolean isChange =
                    how == Declaration.CREATE || how == Declaration.UPDATE || !properties.equals(QueueProperties.NONE);
            return isChange && engine.directory.covers(destination)
                    ? engine.directory.administer(
                            destination, this, (port, name) -> port.declare(name, properties, how))
                    : engine.administration.declare(destination, properties, how);
        });
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listQueues() {
        return serve(() -> completedFuture(engine.queues().stream()
                .filter(queue -> queue.outgoing == null && rights.sees(queue))
                .map(queue -> engine.catalog.describe(queue, false))
                .toList()));
    }

    @Override
    public CompletableFuture<QueueInfo> describe(Address queue) {
        return serve(() -> {
            if (engine.directory.covers(queue)) {
                return engine.directory
                        .describe(queue, this)
                        .thenCompose(entry -> run(() -> rights.checkSees(queue)).thenApply(seen -> entry));
            }
            QueueInfo info = engine.catalog.describe(queue);
            rights.checkSees(queue);
            return completedFuture(info);
        });
    }

    @Override
    public CompletableFuture<Void> deleteQueue(Address queue) {
        return serve(() -> {
            rights.check(Right.ADMINISTER, queue);
            return engine.directory.covers(queue)
                    ? engine.directory.administer(queue, this, Port::deleteQueue)
                    : engine.administration.delete(queue);
        });
    }

    @Override
    public CompletableFuture<Void> purge(long reader) {
        return serve(() -> engine.administration.purge(reader(reader)));
    }

    @Override
    public CompletableFuture<ManagerInfo> describeManager() {
        return serve(() -> completedFuture(engine.catalog.describeManager()));
    }

    @Override
    public CompletableFuture<Void> setQuota(long kb) {
        return serve(() -> {
            rights.checkAdministrator();
            return engine.administration.setQuota(kb);
        });
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listPublic() {
        return serve(() -> engine.directory.list(this))
                .thenCompose(queues -> serve(() -> completedFuture(queues.stream()
                        .filter(queue -> rights.sees(Address.queue(queue.name())))
                        .toList())));
    }

    @Override
    public CompletableFuture<List<OutgoingInfo>> listOutgoing() {
        return serve(() -> completedFuture(engine.forwarder.queues().stream()
                .filter(rights::sees)
                .map(queue -> requireNonNull(queue.outgoing).describe())
                .toList()));
    }

    @Override
    public CompletableFuture<Void> pauseOutgoing(Address destination, boolean paused) {
        return serve(() -> sends.onceKnown(destination, () -> {
            rights.check(Right.ADMINISTER, destination);
            return engine.forwarder.pause(engine.catalog.remote(destination), paused);
        }));
    }

    @Override
    public CompletableFuture<Void> createTemporary(Address destination) {
        return run(() -> {
            if (!destination.isWellFormedTemporary() || engine.catalog.exists(destination)) {
                throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because(
                        "'" + destination + "' is not a new name for a temporary destination.");
            }
            if (destination.isTopic()) {
                engine.topics.createTemporary(destination, this);
            } else {
                engine.catalog.add(new Queue(engine.ids.next(), destination, QueueSettings.DEFAULT, false)).owner =
                        this;
            }
            temporaries.add(destination);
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
        return serve(() -> sends.send(scope, destination, message, asked, Receipts.NO_TICKET));
    }

    @Override
    public CompletableFuture<Void> send(long ticket, Address destination, Envelope message, Delivery asked) {
        return serve(() -> sends.send(Scope.NONE, destination, message, asked, ticket));
    }

    @Override
    public CompletableFuture<Long> credit(Address destination, boolean transactional) {
        return serve(() -> sends.credit(destination, transactional));
    }

    @Override
    public CompletableFuture<Void> sendOrDoom(Scope.Local work, Address destination, Envelope message) {
        return serve(() -> sends.sendOrDoom(work, destination, message));
    }

    @Override
    public CompletableFuture<Void> move(Scope scope, long source, long lookupId, long target) {
        return serve(() -> {
            Unit unit = Scope.NONE.equals(scope) ? new Unit() : unitOf(scope);
            engine.sender.move(unit, reader(source), lookupId, reader(target));
            return Scope.NONE.equals(scope) ? engine.ledger.commit(unit) : Futures.done();
        });
    }

    @Override
    public CompletableFuture<Long> openReader(ReaderSpec spec) {
        return withSelector(
                spec.selector(),
                selector -> serve(() -> {
                    Session session = new Session(this, spec.session());
                    rights.checkOpen(spec);
                    if (!spec.source().isTopic()) {
                        Queue queue = spec.access() == Access.ADMIN
                                ? engine.forwarder.get(engine.catalog.remote(spec.source())).queue
                                : engine.catalog.getForRead(spec.source(), this);
                        if (spec.access() == Access.MOVE && queue.isReadOnly()) {
                            throw ErrorCode.MQ_ERROR_UNSUPPORTED_ACCESS_MODE.because(
                                    "No message can be moved to " + queue.address + ".");
                        }
                        return completedFuture(open(new Reader(queue, spec, selector, session)));
                    }
                    Change change = new Change();
                    List<Queue> replaced = new ArrayList<>();
                    // The subscription has applied the selector by the time that a message is in its queue.
                    long id = open(new Reader(
                            engine.topics.subscribe(spec, selector, this, change, replaced),
                            spec,
                            Selector.parse(""),
                            session));
                    return engine.topics.write(change, replaced).thenApply(stored -> id);
                }));
    }

    @Override
    public CompletableFuture<Long> copyReader(long reader, long session) {
        return serve(() -> completedFuture(open(reader(reader).copy(new Session(this, session)))));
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
    public CompletableFuture<Boolean> claim(long reader, Claim claim) {
        return serve(() -> engine.dispatcher.claim(reader(reader), claim));
    }

    @Override
    public CompletableFuture<Optional<List<Received>>> claimAhead(long reader, long timeoutMs, int most) {
        return serve(() ->
                aheadOf(reader).claim(new Claim(false, Claim.Position.HEAD, 0, Math.max(0, timeoutMs)), most));
    }

    @Override
    public CompletableFuture<Void> deliverAhead(long reader, Scope scope, int count) {
        return serve(() -> aheadOf(reader).deliver(count, Scope.NONE.equals(scope) ? null : unitOf(scope)));
    }

    @Override
    public CompletableFuture<Void> stopWaiting(long reader) {
        return run(() -> engine.dispatcher.stopWaiting(reader(reader)));
    }

    @Override
    public CompletableFuture<Void> release(long reader) {
        return run(() -> engine.dispatcher.release(reader(reader)));
    }

    @Override
    public CompletableFuture<Optional<Received>> inspect(long reader) {
        return withHeld(reader, (holder, entry, content) -> Futures.done());
    }

    @Override
    public CompletableFuture<Optional<Received>> deliver(long reader, Scope scope) {
        return withHeld(reader, (holder, entry, content) -> {
            Unit unit = Scope.NONE.equals(scope) ? null : unitOf(scope);
            holder.handOver(entry);
            return unit == null ? engine.ledger.receive(entry, content) : engine.ledger.deliver(unit, entry, content);
        });
    }

    @Override
    public CompletableFuture<Void> commit(Scope.Local work) {
        return commit(Receipts.NO_TICKET, work);
    }

    @Override
    public CompletableFuture<Void> commit(long ticket, Scope work) {
        return serve(() -> {
            if (work instanceof BranchId branch) {
                return engine.branches.commitOnePhase(branch, this, ticket);
            }
            Unit unit = finish((Scope.Local) work);
            if (unit.doom != null) {
                engine.ledger.rollback(unit);
                throw ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE.because(
                        "The transaction is rolled back, as one of its sends was refused. " + unit.doom.getMessage());
            }
            return commit(ticket, unit, change -> engine.ledger.commit(unit, change));
        });
    }

    @Override
    public CompletableFuture<Void> acknowledge(Scope.Local work) {
        return serve(() -> engine.ledger.acknowledge(finish(work)));
    }

    @Override
    public CompletableFuture<Void> rollback(Scope.Local work) {
        return run(() -> engine.ledger.rollback(finish(work)));
    }

    @Override
    public void close() {
        engine.guard.run(
                () -> shut(new MessageQueueException(ErrorCode.MQ_ERROR_INVALID_HANDLE, "The connection is closed.")));
    }

    @Override
    public void end(MessageQueueException why) {
        engine.clients.tell(this, why);
        stopAllWaiting();
        for (Reader reader : readers.values()) {
            if (reader.ahead != null) {
                reader.ahead.giveBack(true);
            }
        }
        shut(why);
    }

    void stopAllWaiting() {
        readers.values().forEach(engine.dispatcher::stopWaiting);
    }

    boolean isPeer() {
        return peer.hasGreeted();
    }

    /** Commits a unit, with a receipt if the call has a ticket. */
    CompletableFuture<Void> commit(long ticket, Unit unit, Function<Change, CompletableFuture<Void>> commit) {
        return visit == null || ticket == Receipts.NO_TICKET
                ? commit.apply(new Change())
                : visit.commit(ticket, unit, commit);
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
            if (closed != null) {
                throw closed.errorCode().because(String.valueOf(closed.getMessage()));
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

    private void shut(MessageQueueException why) {
        if (closed != null) {
            return;
        }
        closed = why;
        // Every wait ends first, so that nothing that comes back below goes to one of these readers.
        stopAllWaiting();
        readers.values().forEach(this::close);
        readers.clear();
        temporaries.forEach(this::drop);
        localWork.values().forEach(engine.ledger::rollback);
        localWork.clear();
        engine.branches.abandon(this);
        engine.clients.closed(this);
        if (visit != null) {
            visit.closed(this);
        }
    }

    Unit unitOf(Scope scope) {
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

    private ReadAhead aheadOf(long id) {
        Reader reader = reader(id);
        if (reader.ahead == null) {
            reader.ahead = new ReadAhead(engine, reader);
        }
        return reader.ahead;
    }

    private long open(Reader reader) {

        lastReaderId++;
        readers.put(lastReaderId, reader);
        return lastReaderId;
    }

    private void close(Reader reader) {
        engine.dispatcher.release(reader);
        engine.dispatcher.endTurn(reader);
        reader.close();
        engine.topics.readerClosed(reader.queue);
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
