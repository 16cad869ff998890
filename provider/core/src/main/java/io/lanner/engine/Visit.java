package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.transfer.Identity;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection of a remote client, and the ports that it has open. */
final class Visit implements RemoteClient, User.Ending {
    private final Engine engine;
    private final User user;
    private final UUID client;
    private final Receipts receipts;
    private final Set<Client> ports = new HashSet<>();
    private volatile @Nullable MessageQueueException ended;

    Visit(Engine engine, User user, UUID client, Receipts receipts) {
        this.engine = engine;
        this.user = user;
        this.client = client;
        this.receipts = receipts;
    }

    @Override
    public Identity manager() {
        return engine.identity();
    }

    @Override
    public PipelinedSession connect() {
        Client port = new Client(engine, user, this);
        engine.guard.run(() -> {
            if (ended != null) {
                port.end(ended);
            } else {
                ports.add(port);
            }
        });
        return port;
    }

    @Override
    public CompletableFuture<List<Long>> appliedRequests() {
        return engine.guard.serve(receipts::applied);
    }

    @Override
    public void settle(long belowTicket) {
        engine.guard.run(() -> receipts.settle(belowTicket));
    }

    @Override
    public CompletableFuture<Void> watch() {
        return engine.guard.serve(() -> ended != null ? failedFuture(ended) : engine.clients.watch(this));
    }

    @Override
    public boolean isEnded() {
        return ended != null || engine.clients.haveFailed();
    }

    @Override
    public void close() {
        engine.guard.run(() -> end(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because("The connection has ended.")));
    }

    @Override
    public void end(MessageQueueException why) {
        if (ended != null) {
            return;
        }
        ended = why;
        // Every wait ends first, so that what one port gives back does not go to another that is about to close.
        ports.forEach(Client::stopAllWaiting);
        List.copyOf(ports).forEach(port -> port.end(why));
        user.open.remove(this);
        engine.clients.tell(this, why);
        engine.guests.left(client);
    }

    CompletableFuture<Void> commit(long ticket, Unit unit, Function<Change, CompletableFuture<Void>> commit) {
        return receipts.commit(ticket, unit, commit);
    }

    void closed(Client port) {
        ports.remove(port);
    }
}
