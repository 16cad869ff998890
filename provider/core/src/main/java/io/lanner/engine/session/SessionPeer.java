package io.lanner.engine.session;

import io.lanner.api.ErrorCode;
import io.lanner.api.QueueInfo;
import io.lanner.engine.auth.Caller;
import io.lanner.engine.directory.Directory;
import io.lanner.engine.inbound.InboundTransfers;
import io.lanner.engine.outbound.CloneDetector;
import io.lanner.engine.outbound.Link;
import io.lanner.engine.outbound.Links;
import io.lanner.engine.runtime.LocalIdentity;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The side of a session that another queue manager uses. */
public record SessionPeer(
        ManagerSession session,
        Caller caller,
        LocalIdentity identity,
        Links links,
        CloneDetector clones,
        InboundTransfers inbound,
        Directory directory)
        implements PeerSession {
    @Override
    public CompletableFuture<Identity> greet(Identity other) {
        return caller.answer(() -> {
            if (caller.peer().isEmpty()) {
                links.findWithSessions(other.name()).ifPresent(Link::retryNow);
            }
            caller.greetedAs(other);
            clones.heard(other);
            return identity.get();
        });
    }

    @Override
    public CompletableFuture<List<TransferBatch.Rejection>> transfer(TransferBatch batch) {
        return caller.serve(() -> inbound.fromPeer(caller, peer().id(), batch));
    }

    @Override
    public CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted) {
        return caller.serve(() -> directory.publish(peer().name(), queues, deleted, caller.rights()));
    }

    @Override
    public Admin admin() {
        return session.admin();
    }

    @Override
    public CompletableFuture<Void> watch() {
        return session.watch();
    }

    @Override
    public void close() {
        session.close();
    }

    private Identity peer() {
        return caller.peer()
                .orElseThrow(() -> ErrorCode.MQ_ERROR_INVALID_HANDLE.because(
                        "A queue manager says who it is before it asks anything."));
    }
}
