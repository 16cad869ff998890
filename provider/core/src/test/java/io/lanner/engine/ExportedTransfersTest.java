package io.lanner.engine;

import static io.lanner.embedded.Maintenance.Identity.KEPT;
import static io.lanner.embedded.Maintenance.Identity.NEW;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.embedded.Maintenance;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** An export, a salvage and a new identity while messages are on their way. {@link NetworkSampleTest} has more. */
class ExportedTransfersTest extends NetworkFixture {

    @Test
    void aSenderGetsANewIdentityOnlyOnceItsTransferIsAnswered() throws IOException {
        transferAndLoseTheAnswer("first", "second");

        assertThatThrownBy(() -> Exports.salvage(a, root, NEW))
                .hasMessageContainingAll(ORDERS_ON_B, "in transit to peer b", "'outgoing list' shows none");

        start(b, a);
        untilDelivered(a);
        UUID old = a.session.managerId();
        Exports.salvage(a, root, NEW);
        a.start();
        assertThat(a.session.managerId()).isNotEqualTo(old);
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
        UUID stream = b.batches.get(0).stream();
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
    void aPostedMessageThatExpiresIsStillADeadLetter() throws IOException {
        AnonymousPeer.addTo(b);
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
        AnonymousPeer.send(b, Envelope.of(expiring, lasting.body()), Delivery.RECOVERABLE);

        Exports.salvage(b, root, KEPT);
        b.start();
        clock.advance(600_000);

        assertThat(texts(b, DEAD, 1)).containsExactly("posted");
    }

    private void transferAndLoseTheAnswer(String... texts) {
        start(b, a);
        b.losesAnswers = true;
        sendTogether(a, ORDERS_ON_B, texts);
        until(() -> !b.batches.isEmpty());
        a.stop();
        b.stop();
        b.losesAnswers = false;
    }
}
