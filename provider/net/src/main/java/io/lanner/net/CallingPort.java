package io.lanner.net;

import io.lanner.api.QueueInfo;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Failure;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The part of a client's port that keeps no state: each method is one call. */
abstract class CallingPort implements ManagerSession {
    /** Makes a call that does no harm if it is made again. */
    abstract <R> CompletableFuture<R> repeatable(Call<R> call);

    /** Makes a call that would not have the same answer or effect a second time. */
    abstract <R> CompletableFuture<R> once(Call<R> call);

    @Override
    public final CompletableFuture<Void> checkSend(Address destination) {
        return repeatable(Operations.CHECK_SEND.with(destination));
    }

    @Override
    public final CompletableFuture<Void> reportProblem(String text) {
        return repeatable(Operations.REPORT_PROBLEM.with(text));
    }

    @Override
    public CompletableFuture<Void> reportFailure(Scope scope, Failure failure) {
        return once(Operations.REPORT_FAILURE.with(scope, failure));
    }

    @Override
    public final CompletableFuture<Void> unsubscribe(String name) {
        return once(Operations.UNSUBSCRIBE.with(name));
    }

    @Override
    public final CompletableFuture<Optional<Received>> browse(Address source, String selector, long afterLookupId) {
        return repeatable(Operations.BROWSE.with(source, selector, afterLookupId));
    }

    @Override
    public final Admin admin() {
        return new CallingOperator(this);
    }

    @Override
    public final PeerSession peer() {
        return new Peers();
    }

    /** Returns what the clock shows that a shipment's times go by. */
    long wallMs() {
        return System.currentTimeMillis();
    }

    private final class Peers implements PeerSession {
        @Override
        public Admin admin() {
            return CallingPort.this.admin();
        }

        @Override
        public CompletableFuture<Void> watch() {
            return CallingPort.this.watch();
        }

        @Override
        public void close() {
            CallingPort.this.close();
        }

        @Override
        public CompletableFuture<Identity> greet(Identity caller) {
            return once(Operations.GREET.with(caller));
        }

        @Override
        public CompletableFuture<List<TransferBatch.Rejection>> transfer(TransferBatch shipment) {
            return once(Operations.TRANSFER.with(shipment).sentAt(SendTime.of(shipment, wallMs())));
        }

        @Override
        public CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted) {
            return once(Operations.PUBLISH.with(queues, deleted));
        }
    }
}
