package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.DeadLetter;
import io.lanner.api.Delivery;
import io.lanner.api.MessageClass;
import io.lanner.api.QueueInfo;
import io.lanner.embedded.Maintenance;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Two stores with the records that only a network leaves: R, F, W, N, E, V and Y of {@code docs/storage.md}.
 * {@code format-1-network.zip} holds what {@link #fill} made, and stands for users' data, so it is never made again.
 */
class NetworkSampleTest extends NetworkFixture {
    private static final UUID CLIENT = new UUID(1, 2);
    private static final long REQUEST_ID = 7;
    private static final UUID POSTER = new UUID(3, 4);
    private static final String STREAM = "uid:" + POSTER + "\\5";

    enum Stores {
        FIRST_RELEASE,

        /** Those again, after they have been turned into an export's items and back. */
        EXPORTED,
        NEW
    }

    @BeforeEach
    void connect() {
        a.directory = Optional.of("b");
        AnonymousPeer.addTo(b);
    }

    @ParameterizedTest
    @EnumSource
    void aBatchWhoseAnswerWasLostGetsTheSameAnswerAndIsNotTakenTwice(Stores stores) throws IOException {
        provide(stores);
        b.start();
        // Were the batch judged again, this would take the message that was refused.
        declare(b, "missing", Map.of());

        a.start();
        untilDelivered(a);

        assertThat(b.batches).hasSize(1);
        assertThat(texts(b, "shipped", 0)).containsExactly("once");
        assertThat(texts(b, "missing", 0)).isEmpty();
        DeadLetter dead =
                receive(a, Address.TRANSACTIONAL_DEAD_LETTERS.name(), 1).get(0).deadLetter();
        assertThat(dead.messageClass()).isEqualTo(MessageClass.NACK_BAD_DST_Q);
        assertThat(dead.reason()).contains("does not exist");
    }

    @ParameterizedTest
    @EnumSource
    void aPeerThatIsDownIsFoundByItsIdentity(Stores stores) throws IOException {
        provide(stores);
        b.start();
        String name = answer(b.session.admin().describe(Address.queue("admin"))).formatName();
        assertThat(name).startsWith("PRIVATE=");
        b.stop();
        a.start();

        send(a, name, "by number");

        b.start();
        assertThat(texts(b, "admin", 1)).containsExactly("by number");
    }

    @ParameterizedTest
    @EnumSource
    void theDirectoryListsAQueueWhoseMachineIsDown(Stores stores) throws IOException {
        provide(stores);
        b.start();

        assertThat(answer(b.session.admin().listPublic())).singleElement().satisfies(NetworkSampleTest::assertIsPrices);
    }

    @ParameterizedTest
    @EnumSource
    void aRemoteClientLearnsThatItsSendWasApplied(Stores stores) throws IOException {
        provide(stores);
        b.start();

        assertThat(answer(b.admit(CLIENT).appliedRequests())).containsExactly(REQUEST_ID);
        assertThat(answer(b.admit(new UUID(0, 0)).appliedRequests())).isEmpty();
        assertThat(texts(b, "ticketed", 0)).containsExactly("applied");
    }

    @ParameterizedTest
    @EnumSource
    void aPostIsNotTakenTwice(Stores stores) throws IOException {
        provide(stores);
        b.start();

        AnonymousPeer.send(b, posted(1, "repeat"), Delivery.RECOVERABLE);
        AnonymousPeer.send(b, posted(9, "new"), Delivery.RECOVERABLE);

        assertThat(texts(b, "orders", 0)).containsExactly("posted", "first", "second", "new");
    }

    @ParameterizedTest
    @EnumSource
    void aStreamGoesOnWhereItWasAndItsReceiptsGoWhereTheyDid(Stores stores) throws IOException {
        provide(stores);
        b.start();

        AnonymousPeer.sendInStream(b, posted(2, "repeat"), STREAM, 1);
        AnonymousPeer.sendInStream(b, posted(3, "repeat"), STREAM, 2);
        AnonymousPeer.sendInStream(b, posted(4, "third"), STREAM, 3);

        assertThat(texts(b, "orders", 0)).containsExactly("posted", "first", "second", "third");
        clock.advance(1000);
        assertThat(outgoing(b, "win\\private$\\order_queue$").messages()).isEqualTo(1);
    }

    private void provide(Stores stores) throws IOException {
        switch (stores) {
            case FIRST_RELEASE -> unzip();
            case EXPORTED -> {
                unzip();
                Exports.salvage(a, root, Maintenance.Identity.KEPT);
                Exports.salvage(b, root, Maintenance.Identity.KEPT);
            }
            case NEW -> fill();
        }
    }

    private void unzip() throws IOException {
        Map<String, Machine> owners = Map.of("a", a, "b", b);
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("/format-1-network.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path name = Path.of(entry.getName());
                Path store = Files.createDirectories(owners.get(name.getParent().toString()).store);
                Files.copy(zip, store.resolve(name.getFileName()));
            }
        }
    }

    private void fill() {
        start(b, a);
        declare(a, ".\\prices", Map.of("label", "Prices", "basePriority", "5"));
        until(() -> !b.session.admin().listPublic().join().isEmpty());
        shipAndLoseTheAnswer();

        declare(b, "ticketed", Map.of());
        RemoteClient.PipelinedSession remote = b.admit(CLIENT).connect(1, "a test");
        Envelope ticketed = message("ticketed", "applied", 4, null, Map.of());
        answer(remote.send(REQUEST_ID, Address.queue("ticketed"), ticketed, Delivery.RECOVERABLE));

        declare(b, "orders", Map.of("srmp", "true"));
        AnonymousPeer.send(b, posted(1, "posted"), Delivery.RECOVERABLE);
        AnonymousPeer.sendInStream(b, posted(2, "first"), STREAM, 1);
        AnonymousPeer.sendInStream(b, posted(3, "second"), STREAM, 2);
        b.stop();
        b.batches.clear();
    }

    private void shipAndLoseTheAnswer() {
        declare(b, "shipped", Map.of());
        b.losesAnswers = true;
        Scope.Local work = newWork();
        send(a, work, "b\\private$\\shipped", "once", 4);
        send(a, work, "b\\private$\\missing", "refused", 4);
        answer(a.session.commit(work));
        until(() -> !b.batches.isEmpty());
        a.stop();
        b.losesAnswers = false;
    }

    private Envelope posted(int number, String text) {
        Envelope any = message("orders", text, 4, null, Map.of());
        return Envelope.of(any.headers().withId(new MessageId(POSTER, number)), any.body());
    }

    private static void assertIsPrices(QueueInfo entry) {
        assertThat(entry.name()).isEqualTo("a\\prices");
        assertThat(entry.formatName()).startsWith("PUBLIC=");
        assertThat(entry.properties().label()).isEqualTo("Prices");
        assertThat(entry.properties().basePriority()).isEqualTo(5);
    }
}
