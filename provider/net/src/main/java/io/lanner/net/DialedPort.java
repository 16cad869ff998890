package io.lanner.net;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.EventLoops;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchControl;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import io.netty.channel.EventLoop;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The one port of a connection. It passes each call on as it is, and ends with the connection. Thread-safe. */
final class DialedPort extends CallingPort {
    private static final long PORT = 1;

    private final Connection connection;
    private final EventLoop loop;
    private final String user;
    private final LongSupplier wallClock;
    private final CompletableFuture<Void> loss = new CompletableFuture<>();

    /** Must be made on the loop. */
    DialedPort(Connection connection, EventLoop loop, String user, LongSupplier wallClock) {
        this.wallClock = wallClock;
        this.user = user;
        this.connection = connection;
        this.loop = loop;
        connection.whenLost(loss::completeExceptionally);
    }

    @Override
    <R> CompletableFuture<R> repeatable(Call<R> call) {
        return once(call);
    }

    @Override
    <R> CompletableFuture<R> once(Call<R> call) {
        return EventLoops.begin(loop, () -> connection.call(PORT, call));
    }

    @Override
    long wallMs() {
        return wallClock.getAsLong();
    }

    @Override
    public UUID managerId() {
        return connection.manager().id();
    }

    @Override
    public String user() {
        return user;
    }

    @Override
    public BranchControl branches() {
        return new CallingBranches() {
            @Override
            CompletableFuture<Void> enter(Call<Void> call) {
                return once(call);
            }

            @Override
            <R> CompletableFuture<R> call(@Nullable BranchId branch, Call<R> call) {
                return once(call);
            }
        };
    }

    @Override
    public CompletableFuture<Void> ready() {
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> watch() {
        return loss.copy();
    }

    @Override
    public CompletableFuture<Void> identify(String clientId, boolean exclusive) {
        return once(Operations.IDENTIFY.with(clientId, exclusive));
    }

    @Override
    public CompletableFuture<Void> createTemporary(Address destination) {
        return once(Operations.CREATE_TEMPORARY.with(destination));
    }

    @Override
    public CompletableFuture<Void> deleteTemporary(Address destination) {
        return once(Operations.DELETE_TEMPORARY.with(destination));
    }

    @Override
    public CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery delivery) {
        try {
            message.checkSize(connection.manager().maxMessageBytes(), destination);
        } catch (MessageQueueException tooLarge) {
            return failedFuture(tooLarge);
        }
        return once(Operations.SEND.with(scope, destination, message, delivery).sentAt(SendTime.of(message)));
    }

    @Override
    public CompletableFuture<Void> move(Scope scope, long source, long lookupId, long target) {
        return once(Operations.MOVE.with(scope, source, lookupId, target));
    }

    @Override
    public CompletableFuture<Long> openReader(ReaderSpec spec) {
        return once(Operations.OPEN_READER.with(spec));
    }

    @Override
    public CompletableFuture<Long> copyReader(long reader, long session) {
        return once(Operations.COPY_READER.with(reader, session));
    }

    @Override
    public CompletableFuture<Void> closeReader(long reader) {
        return once(Operations.CLOSE_READER.with(reader));
    }

    @Override
    public CompletableFuture<Void> purge(long reader) {
        return once(Operations.PURGE.with(reader));
    }

    @Override
    public CompletableFuture<Boolean> claim(long reader, Claim claim) {
        return once(Operations.CLAIM.with(reader, claim));
    }

    @Override
    public CompletableFuture<Void> stopWaiting(long reader) {
        return once(Operations.STOP_WAITING.with(reader));
    }

    @Override
    public CompletableFuture<Void> release(long reader) {
        return once(Operations.RELEASE.with(reader));
    }

    @Override
    public CompletableFuture<Optional<Received>> inspect(long reader) {
        return once(Operations.INSPECT.with(reader));
    }

    @Override
    public CompletableFuture<Optional<Received>> deliver(long reader, Scope scope) {
        return once(Operations.DELIVER.with(reader, scope));
    }

    @Override
    public CompletableFuture<Void> commit(Scope.Local work) {
        return once(Operations.COMMIT.with(work));
    }

    @Override
    public CompletableFuture<Void> acknowledge(Scope.Local work) {
        return once(Operations.ACKNOWLEDGE.with(work));
    }

    @Override
    public CompletableFuture<Void> rollback(Scope.Local work) {
        return once(Operations.ROLLBACK.with(work));
    }

    /** Does not wait: a forwarder calls it on the manager's own threads. */
    @Override
    public void close() {
        EventLoops.offer(loop, connection::close);
    }
}
