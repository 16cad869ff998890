package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Right;
import io.lanner.log.Change;
import io.lanner.selector.Selector;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchControl;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Failure;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.PeerSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The port, served by the engine in the caller's thread. It owns one client's id and local work. */
final class Client implements RemoteClient.PipelinedSession, User.Ending {
    final Rights rights;

    private final Engine engine;
    private final String userName;

    /** Null unless it is a remote client's. */
    private final @Nullable Visit visit;

    final Sends sends;
    private final ClientPeer peer;
    private final ClientOperator operator;
    private final ClientReaders readers;
    final ClientDestinations destinations;
    private final Map<Scope.Local, Unit> localWork = new HashMap<>();

    private String clientId = "";

    /** Null while it is open. */
    private @Nullable MessageQueueException closed;

    Client(Engine engine, User user, @Nullable Visit visit) {
        this.engine = engine;
        this.userName = user.name;
        this.visit = visit;
        this.rights = new Rights(engine, user);
        this.sends = new Sends(engine, this);
        this.peer = new ClientPeer(engine, this);
        this.operator = new ClientOperator(engine, this);
        this.readers = new ClientReaders(engine, this);
        this.destinations = new ClientDestinations(engine, this);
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
    public BranchControl branches() {
        return new ClientBranches(this, engine);
    }

    @Override
    public PeerSession peer() {
        return peer;
    }

    @Override
    public Admin admin() {
        return operator;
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
    public CompletableFuture<Void> purge(long reader) {
        return serve(() -> engine.administration.purge(readers.get(reader)));
    }

    @Override
    public CompletableFuture<Void> reportProblem(String text) {
        return run(() -> engine.clients.problems.report(this, text));
    }

    @Override
    public CompletableFuture<Void> createTemporary(Address destination) {
        return run(() -> destinations.createTemporary(destination));
    }

    @Override
    public CompletableFuture<Void> deleteTemporary(Address destination) {
        return run(() -> destinations.deleteTemporary(destination));
    }

    @Override
    public CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery asked) {
        if (asked == Delivery.EXPRESS && Scope.NONE.equals(scope) && sends.drop(destination, message)) {
            return Futures.done();
        }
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
    public CompletableFuture<Void> sendPipelined(Scope.Local work, Address destination, Envelope message) {
        return serve(() -> sends.sendPipelined(work, destination, message));
    }

    @Override
    public CompletableFuture<Void> move(Scope scope, long source, long lookupId, long target) {
        return serve(() -> {
            Unit unit = Scope.NONE.equals(scope) ? new Unit() : unitOf(scope);
            engine.sender.move(unit, readers.get(source), lookupId, readers.get(target));
            return Scope.NONE.equals(scope) ? engine.ledger.commit(unit) : Futures.done();
        });
    }

    @Override
    public CompletableFuture<Long> openReader(ReaderSpec spec) {
        return withSelector(spec.selector(), selector -> serve(() -> readers.open(spec, selector)));
    }

    @Override
    public CompletableFuture<Long> copyReader(long reader, long session) {
        return serve(() -> completedFuture(readers.copy(reader, session)));
    }

    @Override
    public CompletableFuture<Void> closeReader(long reader) {
        return run(() -> readers.close(reader));
    }

    @Override
    public CompletableFuture<Void> unsubscribe(String name) {
        return serve(() -> engine.topics.unsubscribe(name, this));
    }

    @Override
    public CompletableFuture<Optional<Received>> browse(Address source, String selector, long afterLookupId) {
        Supplier<Queue> queue = () -> {
            rights.check(Right.PEEK, source);
            return engine.catalog.getForRead(source, this);
        };
        return withSelector(
                selector,
                parsed ->
                        completedFuture(new Browse(engine, this, queue, Positions::new).after(afterLookupId, parsed)));
    }

    @Override
    public CompletableFuture<Boolean> claim(long reader, Claim claim) {
        return serve(() -> engine.dispatcher.claim(readers.get(reader), claim));
    }

    @Override
    public CompletableFuture<Optional<List<Received>>> prefetch(long reader, long timeoutMs, int most) {
        return serve(() ->
                readers.aheadOf(reader).claim(new Claim(false, Claim.Position.HEAD, 0, Math.max(0, timeoutMs)), most));
    }

    @Override
    public CompletableFuture<Void> deliverPrefetched(long reader, Scope scope, int count) {
        return serve(() -> readers.aheadOf(reader).deliver(count, unitIfAny(scope)));
    }

    @Override
    public CompletableFuture<Void> stopWaiting(long reader) {
        return run(() -> engine.dispatcher.stopWaiting(readers.get(reader)));
    }

    @Override
    public CompletableFuture<Void> release(long reader) {
        return run(() -> engine.dispatcher.release(readers.get(reader)));
    }

    @Override
    public CompletableFuture<Optional<Received>> inspect(long reader) {
        return withHeld(reader, (holder, entry, content) -> Futures.done());
    }

    @Override
    public CompletableFuture<Optional<Received>> deliver(long reader, Scope scope) {
        return withHeld(reader, (holder, entry, content) -> {
            Unit unit = unitIfAny(scope);
            engine.dispatcher.handOver(holder, entry, Scope.settlesAtOnce(scope));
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
            String obstacle = unit.obstacle();
            if (obstacle != null) {
                unit.error = "The transaction is rolled back, as " + obstacle;
                engine.ledger.rollback(unit);
                throw ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE.because(unit.error);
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
    public CompletableFuture<Void> reportFailure(Scope scope, Failure failure) {
        return run(() -> unitOf(scope).error = failure.text());
    }

    @Override
    public void close() {
        engine.guard.run(() ->
                shut(new MessageQueueException(ErrorCode.MQ_ERROR_INVALID_HANDLE, "The connection is closed."), false));
    }

    @Override
    public void end(MessageQueueException why) {
        engine.clients.tell(this, why);
        shut(why, true);
    }

    void stopAllWaiting() {
        readers.stopWaiting();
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

    Unit unitOf(Scope scope) {
        return scope instanceof BranchId branch
                ? engine.branches.unitOf(branch)
                : localWork.computeIfAbsent((Scope.Local) scope, work -> new Unit());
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
    static <T> CompletableFuture<T> withSelector(String text, Function<Selector, CompletableFuture<T>> call) {
        return completedFuture(text).thenApply(Selector::parse).thenCompose(call);
    }

    private CompletableFuture<Optional<Received>> withHeld(long reader, Handover.Step step) {
        Handover handover = new Handover(engine, step);
        return handover.finish(serve(() -> handover.begin(readers.get(reader))));
    }

    private void shut(MessageQueueException why, boolean abruptly) {
        if (closed != null) {
            return;
        }
        closed = why;
        sends.forgetRoute();
        operator.close();
        readers.closeAll(abruptly);
        destinations.dropTemporaries();
        localWork.values().forEach(engine.ledger::rollback);
        localWork.clear();
        engine.branches.abandon(this);
        engine.clients.closed(this);
        if (visit != null) {
            visit.closed(this);
        }
    }

    private @Nullable Unit unitIfAny(Scope scope) {
        return Scope.NONE.equals(scope) ? null : unitOf(scope);
    }

    private Unit finish(Scope.Local work) {
        Unit unit = localWork.remove(work);
        return unit != null ? unit : new Unit();
    }
}
