package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.api.QueueProperties;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.Deduplication;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Inbound;
import io.lanner.spi.transfer.OutboundBatch;
import io.lanner.spi.transfer.PeerDefinition;
import io.lanner.spi.transfer.PeerTransport;
import io.lanner.spi.transfer.TransferBatch;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The machine {@code win}, which sends without a login and is never reached, so that its receipts stay in their outgoing queues. */
final class AnonymousPeer implements PeerTransport {
    static final HttpSite SITE = new HttpSite(false, "win.example");
    static final HttpSite OWN_SITE = new HttpSite(false, "here.example");

    private static final Address ORDERS = Address.queue("orders");

    private static final Inbound.Access ACCESS = new Inbound.Access() {
        @Override
        public boolean opens(QueueProperties queue) {
            return queue.srmp();
        }

        @Override
        public String whyClosed(Address queue) {
            return queue + " is closed.";
        }
    };

    static void addTo(Machine machine) {
        machine.addSitePeer(
                OWN_SITE,
                new PeerDefinition("win", List.of(SITE.host()), Optional.of(SITE), context -> new AnonymousPeer()));
    }

    /** Returns the URL of one of its own queues. */
    static FormatName queue(String name) {
        return SITE.nameOf(FormatName.parse(name));
    }

    /** Sends to the queue {@code orders}, in no stream. */
    static void send(Machine to, Envelope message, Delivery delivery) {
        send(
                to,
                message,
                delivery,
                false,
                new Deduplication.ById(ORDERS, message.headers().id()));
    }

    static void sendInStream(Machine to, Envelope message, String stream, long ordinal) {
        Address receiptQueue = ordinal == 1 ? Address.of(queue("order_queue$")) : null;
        send(
                to,
                message,
                Delivery.RECOVERABLE,
                true,
                new Deduplication.BySequence(ORDERS, stream, ordinal, ordinal - 1, receiptQueue));
    }

    /** The clock stands still meanwhile, or a slow disk would look like a quiet stream, which earns a receipt of its own. */
    private static void send(
            Machine to, Envelope message, Delivery delivery, boolean transactional, Deduplication how) {
        TransferBatch.Transfer transfer = new TransferBatch.Transfer(
                0, ORDERS.name(), message, (int) message.size(), delivery, transactional, false, false, 0, 0);
        assertThat(to.inbound(ACCESS).accept(List.of(transfer), how).join())
                .isEqualTo(new Inbound.Outcome(List.of(), true));
    }

    @Override
    public Traits traits() {
        return new Traits(false, true, false, false, true);
    }

    @Override
    public Envelope prepare(Address destination, Envelope message, boolean transactional) {
        return message;
    }

    @Override
    public CompletableFuture<Connection> connect() {
        return new CompletableFuture<>();
    }

    @Override
    public Transmission transmit(OutboundBatch batch) {
        return connection -> new CompletableFuture<>();
    }

    @Override
    public void close() {}
}
