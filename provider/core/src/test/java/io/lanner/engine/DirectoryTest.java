package io.lanner.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.Grant;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public queues, with {@code b} as the directory of all three machines. */
class DirectoryTest extends NetworkFixture {
    private static final Address INVOICES = Address.queue("c\\invoices");

    @BeforeEach
    void shareADirectory() {
        a.directory = Optional.of("b");
        c.directory = Optional.of("b");
    }

    @Test
    void aPublicQueueIsFoundByItsPathOrGuidAndFollowsItsChanges() {
        start(b, c, a);
        declare(c, ".\\invoices", Map.of("label", "Invoices", "basePriority", "5"));
        declare(b, ".\\audit", Map.of());
        String guid = c.session.admin().describe(INVOICES).join().formatName();

        QueueInfo found = answer(a.session.admin().describe(Address.queue(guid)));
        assertThat(found.name()).isEqualTo("c\\invoices");
        assertThat(found.properties().label()).isEqualTo("Invoices");
        assertThat(answer(a.session.admin().listPublic()))
                .map(QueueInfo::name)
                .containsExactlyInAnyOrder("c\\invoices", "b\\audit");
        send(a, guid, "by GUID");
        send(a, "C\\Invoices", "by path");
        assertThat(texts(c, ".\\invoices", 2)).containsExactly("by GUID", "by path");

        declare(c, ".\\invoices", Map.of("basePriority", "9"));
        assertThat(answer(a.session.admin().describe(INVOICES)).properties().basePriority())
                .isEqualTo(9);
        assertThat(outgoing(a, "c\\invoices").basePriority()).isEqualTo(9);

        answer(c.session.admin().deleteQueue(INVOICES));
        assertFails(
                ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, "peer b", a.session.admin().describe(INVOICES));
        assertFails(ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, guid, a.session.checkSend(Address.queue(guid)));
    }

    @Test
    void anotherMachinesQueueIsCreatedUpdatedAndDeletedThroughTheDirectory() {
        start(b, c, a);
        QueueProperties labelled = QueueProperties.NONE.withLabel("first");
        assertFails(
                ErrorCode.MQ_ERROR_ACCESS_DENIED,
                "administer",
                a.session.admin().declare(INVOICES, labelled, Declaration.CREATE));
        for (Machine machine : List.of(b, c)) {
            answer(machine.session
                    .admin()
                    .users()
                    .setGrants(
                            "peer",
                            Stream.of(Right.values())
                                    .map(right -> new Grant(right, "*"))
                                    .toList()));
        }

        answer(a.session.admin().declare(INVOICES, labelled, Declaration.CREATE));
        answer(a.session.admin().declare(INVOICES, QueueProperties.NONE.withBasePriority(3), Declaration.UPDATE));

        for (Machine machine : List.of(a, b, c)) {
            QueueProperties properties =
                    answer(machine.session.admin().describe(INVOICES)).properties();
            assertThat(properties.label()).isEqualTo("first");
            assertThat(properties.basePriority()).isEqualTo(3);
        }
        answer(a.session.admin().deleteQueue(INVOICES));
        assertThat(answer(a.session.admin().listPublic())).isEmpty();
        assertFails(
                ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND,
                "invoices",
                c.session.admin().describe(INVOICES));
    }

    @Test
    void sendingGoesOnFromTheCacheWhileTheDirectoryIsDown() throws IOException {
        a.routes.clear();
        a.peers.put("c", c);
        start(b, c, a);
        declare(c, ".\\invoices", Map.of());
        declare(c, ".\\unknown", Map.of());
        String guid = answer(a.session.admin().describe(INVOICES)).formatName();
        b.stop();
        a.kill();
        start(a);

        send(a, guid, "1");
        send(a, "c\\invoices", "2");
        assertThat(texts(c, ".\\invoices", 2)).containsExactly("1", "2");
        assertFails(ErrorCode.MQ_ERROR_NO_DS, "It is down", a.session.checkSend(Address.queue("c\\unknown")));
        assertFails(ErrorCode.MQ_ERROR_NO_DS, "It is down", a.session.admin().describe(INVOICES));
    }

    @Test
    void theDirectoryCatchesUpWithWhatChangedWhileItWasAway() {
        start(b, c);
        declare(c, ".\\old", Map.of());
        b.stop();
        answer(c.session.admin().deleteQueue(Address.queue(".\\old")));
        IntStream.range(0, 300).forEach(i -> declare(c, ".\\new" + i, Map.of()));
        assertThat(c.session.admin().describeManager().join().warnings())
                .singleElement()
                .asString()
                .contains("has not been told");
        start(b);

        until(() -> b.session.admin().listPublic().join().stream()
                        .filter(queue -> queue.name().startsWith("c\\new"))
                        .count()
                == 300);
        assertThat(b.session.admin().listPublic().join()).hasSize(300);
        assertThat(c.session.admin().describeManager().join().warnings()).isEmpty();
    }

    @Test
    void sendsThatWaitForALookupKeepTheirOrder() {
        start(b, c, a);
        declare(c, ".\\invoices", Map.of());
        List<String> texts = IntStream.range(0, 500).mapToObj(Integer::toString).toList();
        List<CompletableFuture<Void>> sends = texts.stream()
                .map(text -> offer(a, "c\\invoices", text, Delivery.RECOVERABLE, Map.of()))
                .toList();
        sends.forEach(this::answer);

        assertThat(texts(c, ".\\invoices", texts.size())).isEqualTo(texts);
    }

    @ParameterizedTest
    @CsvSource({"'', 'urgent,urgent,routine,routine'", "DIRECT=OS:, 'routine,urgent,routine,urgent'"})
    void basePriorityOrdersEveryLinkAheadOfMessagePriorityButNotForDirectNames(String prefix, String expected) {
        start(b, c, a);
        declare(c, ".\\routine", Map.of("basePriority", "-1"));
        declare(c, ".\\urgent", Map.of("basePriority", "7"));
        c.stop();
        b.losesAnswers = true;
        send(a, "b\\private$\\orders", "holds the link");
        until(() -> !b.batches.isEmpty());
        send(a, Scope.NONE, prefix + "c\\urgent", "urgent", 1);
        send(a, Scope.NONE, prefix + "c\\routine", "routine", 2);
        send(a, Scope.NONE, prefix + "c\\urgent", "urgent", 8);
        send(a, Scope.NONE, prefix + "c\\routine", "routine", 9);
        b.losesAnswers = false;
        b.cutLinks();
        untilDelivered(a);
        start(c);
        untilDelivered(b);

        for (Machine hop : List.of(b, c)) {
            assertThat(hop.batches.get(hop.batches.size() - 1).transfers())
                    .map(transfer -> new String(transfer.message().body(), UTF_8))
                    .containsExactly(expected.split(",", -1));
        }
    }

    @Test
    void aPeerCannotPublishQueuesThatItMayNotReceiveFrom() {
        start(b);
        answer(b.session.admin().users().setGrants("peer", List.of(new Grant(Right.SEND, "*"))));
        start(c);
        declare(c, ".\\invoices", Map.of());

        assertThat(b.session.admin().listPublic().join()).isEmpty();
        assertThat(c.session.admin().describeManager().join().warnings())
                .singleElement()
                .asString()
                .contains("no right to receive");
    }

    @Test
    void managersThatNameEachOtherAsTheDirectorySaySo() {
        b.directory = Optional.of("a");
        start(b, a);

        assertFails(
                ErrorCode.MQ_ERROR_NO_DS,
                "keeps no directory",
                a.session.admin().describe(INVOICES));
    }
}
