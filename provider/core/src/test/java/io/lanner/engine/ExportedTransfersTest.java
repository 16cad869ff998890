package io.lanner.engine;

import static io.lanner.embedded.Maintenance.Identity.KEPT;
import static io.lanner.embedded.Maintenance.Identity.NEW;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.embedded.Maintenance;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Post;
import io.lanner.spi.transfer.SrmpPeer;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** An export, a salvage and a new identity while messages are on their way. {@link NetworkSampleTest} has more. */
class ExportedTransfersTest extends NetworkFixture {
    private static final String ORDERS_ON_WINDOWS = "win\\private$\\orders";

    private final Windows windows = new Windows();

    @Test
    void aSenderGetsANewIdentityOnlyOnceItsTransferIsAnswered() throws IOException {
        transferAndLoseTheAnswer("first", "second");

        assertThatThrownBy(() -> Exports.salvage(a, root, NEW))
                .hasMessageContainingAll(ORDERS_ON_B, "in transit to peer b", "'outgoing list' shows none");

        start(b, a);
        untilDelivered(a);
        UUID old = a.port.managerId();
        Exports.salvage(a, root, NEW);
        a.start();
        assertThat(a.port.managerId()).isNotEqualTo(old);
        assertThat(texts(b, "orders", 0)).containsExactly("first", "second");
    }

    @Test
    void aReceiverWithANewIdentityStillKnowsARepeat() throws IOException {
        transferAndLoseTheAnswer("first", "second");

        Exports.salvage(b, root, NEW);
        start(b, a);
        untilDelivered(a);

        assertThat(texts(b, "orders", 0)).containsExactly("first", "second");
    }

    @Test
    void theRestOfATransferThatHasLostAMessageArrivesOnce() throws IOException {
        transferAndLoseTheAnswer("spoilt", "second");
        StoreFiles.damage(a.store, "spoilt");

        Maintenance.Report report = Exports.salvage(a, root, KEPT);
        start(b, a);
        untilDelivered(a);

        assertThat(report.losses()).anyMatch(loss -> loss.contains("peer b lacks 1 of its 2 messages"));
        assertThat(texts(b, "orders", 0)).containsExactly("spoilt", "second");
    }

    @Test
    void aSalvageThatHasLostATransferOrAnAnswerSaysWhatMayArriveTwice() throws IOException {
        transferAndLoseTheAnswer("first", "second");
        UUID stream = b.shipments.get(0).stream();
        String stored = new String(new Encoder().putUuid(stream).toBytes(), ISO_8859_1);
        StoreFiles.damage(a.store, stored);
        StoreFiles.damage(b.store, stored);

        Maintenance.Report sender = Exports.salvage(a, root, KEPT);
        Maintenance.Report receiver = Exports.salvage(b, root, KEPT);

        assertThat(sender.losses()).singleElement().asString().contains("a transfer to a peer", "twice");
        assertThat(sender.risks())
                .anyMatch(risk -> risk.startsWith("2 messages for '" + ORDERS_ON_B + "' may arrive there twice"));
        assertThat(receiver.losses()).singleElement().asString().contains("the answer to a peer's transfer", "twice");
        assertThat(receiver.risks()).singleElement().asString().contains("A message from a peer", "may arrive twice");
    }

    @Test
    void aStreamToWindowsIsPostedAgainAsTheSameStream() throws IOException {
        postWithoutAReceipt("first", "second");

        Maintenance.Report report = Exports.salvage(a, root, KEPT);
        a.start();
        until(() -> windows.posts.size() >= 2);

        assertThat(report.risks()).isEmpty();
        assertThat(windows.taken()).containsExactly("first", "second");
    }

    @Test
    void aStreamThatHasLostAMessageIsNotRenumberedIntoARepeat() throws IOException {
        windows.takesAtMost = 1;
        postWithoutAReceipt("spoilt", "second");
        StoreFiles.damage(a.store, "spoilt");
        windows.takesAtMost = Integer.MAX_VALUE;

        Exports.salvage(a, root, KEPT);
        a.start();
        until(() -> !windows.posts.isEmpty());

        assertThat(windows.taken()).containsExactly("spoilt", "second");
    }

    @Test
    void aPostedMessageThatExpiresIsStillADeadLetter() throws IOException {
        b.srmp = SilentPoster.topology();
        b.start();
        declare(b, "orders", Map.of("srmp", "true"));
        Envelope lasting = message("orders", "posted", 4, null, Map.of());
        Headers sent = lasting.headers();
        Headers expiring = new Headers(
                sent.id(),
                4,
                clock.nowMs() + 600_000,
                sent.deliveryTime(),
                sent.timestamp(),
                sent.bodyType(),
                sent.destination(),
                null,
                null,
                null,
                Map.of());
        answer(b.srmpPort()
                .post(SilentPoster.toOrders(Envelope.of(expiring, lasting.body()), Delivery.RECOVERABLE, null)));

        Exports.salvage(b, root, KEPT);
        b.start();
        clock.advance(600_000);

        assertThat(texts(b, DEAD, 1)).containsExactly("posted");
    }

    private void transferAndLoseTheAnswer(String... texts) {
        start(b, a);
        b.losesAnswers = true;
        sendTogether(ORDERS_ON_B, texts);
        until(() -> !b.shipments.isEmpty());
        a.stop();
        b.stop();
        b.losesAnswers = false;
    }

    private void postWithoutAReceipt(String... texts) {
        a.srmp = new Topology.Srmp(
                Optional.of(new HttpSite(false, "here.example")),
                List.of(new Topology.HttpPeer("win", new HttpSite(false, "win.example"), Map.of(), windows)));
        a.start();
        sendTogether(ORDERS_ON_WINDOWS, texts);
        until(() -> windows.posts.size() >= texts.length);
        a.stop();
        windows.posts.clear();
    }

    private void sendTogether(String queue, String... texts) {
        Scope.Local work = newWork();
        for (String text : texts) {
            send(a, work, queue, text, 4);
        }
        answer(a.port.commit(work));
    }

    /** Takes the next message of each stream and ignores any other, as MSMQ does. It sends no receipts. */
    private static final class Windows implements SrmpPeer {
        final List<Post> posts = new CopyOnWriteArrayList<>();
        volatile int takesAtMost = Integer.MAX_VALUE;

        private final Map<String, Long> streams = new HashMap<>();
        private final List<String> taken = new ArrayList<>();

        synchronized List<String> taken() {
            return List.copyOf(taken);
        }

        @Override
        public synchronized CompletableFuture<Post.Answer> post(Post post) {
            Post.Place place = post.place();
            if (taken.size() < takesAtMost && place.current() == streams.getOrDefault(place.stream(), 0L) + 1) {
                streams.put(place.stream(), place.current());
                taken.add(new String(post.message().body(), UTF_8));
            }
            posts.add(post);
            return completedFuture(Post.Answer.TAKEN);
        }

        @Override
        public void check(Post post) {}

        @Override
        public CompletableFuture<Void> reach() {
            return completedFuture(null);
        }

        @Override
        public void close() {}
    }
}
