package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.QueueInfo;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The side of a {@link Client} that another queue manager uses. */
final class ClientPeer implements PeerSession {
    private final Engine engine;
    private final Client client;
    private @Nullable Identity caller;

    ClientPeer(Engine engine, Client client) {
        this.engine = engine;
        this.client = client;
    }

    boolean hasGreeted() {
        return caller != null;
    }

    @Override
    public CompletableFuture<Identity> greet(Identity identity) {
        return client.serve(() -> {
            if (caller == null) {
                engine.routes.peer(identity.name()).ifPresent(Link::hurry);
            }
            caller = identity;
            engine.clones.heard(identity);
            return completedFuture(engine.identity());
        });
    }

    @Override
    public CompletableFuture<List<TransferBatch.Rejection>> transfer(TransferBatch shipment) {
        return client.serve(() -> engine.arrivals.take(shipment, caller().id(), client));
    }

    @Override
    public CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted) {
        return client.serve(() -> engine.directory.publish(caller().name(), queues, deleted, client.rights));
    }

    private Identity caller() {
        if (caller == null) {
            throw ErrorCode.MQ_ERROR_INVALID_HANDLE.because("A queue manager says who it is before it asks anything.");
        }
        return caller;
    }

    @Override
    public Admin admin() {
        return client.admin();
    }

    @Override
    public CompletableFuture<Void> watch() {
        return client.watch();
    }

    @Override
    public void close() {
        client.close();
    }
}
