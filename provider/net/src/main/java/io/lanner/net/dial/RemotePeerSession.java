package io.lanner.net.dial;

import io.lanner.api.QueueInfo;
import io.lanner.net.wire.Operations;
import io.lanner.net.wire.SendTime;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * The calls that one queue manager makes of another.
 *
 * @param wallClock the clock that the times of forwarded messages go by
 */
public record RemotePeerSession(CallChannel channel, LongSupplier wallClock) implements PeerSession {
    @Override
    public CompletableFuture<Identity> greet(Identity caller) {
        return channel.call(Operations.GREET.with(caller));
    }

    @Override
    public CompletableFuture<List<TransferBatch.Rejection>> transfer(TransferBatch batch) {
        return channel.call(Operations.TRANSFER.with(batch).sentAt(SendTime.of(batch, wallClock.getAsLong())));
    }

    @Override
    public CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted) {
        return channel.call(Operations.PUBLISH.with(queues, deleted));
    }

    @Override
    public Admin admin() {
        return new RemoteAdmin(channel);
    }

    @Override
    public CompletableFuture<Void> watch() {
        return channel.watch();
    }

    @Override
    public void close() {
        channel.close();
    }
}
