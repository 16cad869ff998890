package io.lanner.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.engine.record.RecordKeys;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A message changes its state only by a transition that leads from the one that it is in. */
class QueueEntriesTest {
    private static final Address ORDERS = Address.queue("orders");

    private final Queue queue = Queue.keepingAll(RecordKeys.FIRST_FREE_ID, ORDERS);
    private final QueueEntries entries = queue.entries();
    private final QueueEntry entry = QueueEntry.asSent(
            queue,
            Envelope.of(
                    new Headers(
                            new MessageId.Source().next(),
                            4,
                            0,
                            0,
                            0,
                            BodyType.NONE,
                            ORDERS,
                            null,
                            null,
                            null,
                            Map.of()),
                    new byte[0]),
            0);

    private final Map<String, Consumer<QueueEntry>> transitions = Map.of(
            "admit", entries::admit,
            "withdraw", entries::withdraw,
            "arrive", entries::arrive,
            "enqueue", each -> entries.enqueue(each, 0),
            "retryAt", each -> entries.retryAt(each, 1),
            "setAside", entries::setAside,
            "acquire", entries::acquire,
            "lock", entries::lock,
            "unlock", entries::unlock,
            "remove", entries::remove);

    @ParameterizedTest
    @CsvSource({
        "'', NEW, admit",
        "admit, INCOMING, withdraw arrive",
        "admit arrive, ACQUIRED, enqueue retryAt setAside lock remove",
        "admit arrive enqueue, READY, acquire",
        "admit arrive retryAt, RETRYING, acquire",
        "admit arrive setAside, DAMAGED, acquire",
        "admit arrive enqueue acquire lock, LOCKED, unlock remove",
        "admit arrive lock remove, GONE, ''",
        "admit withdraw, GONE, ''"
    })
    void everyOtherTransitionIsRefusedAndChangesNothing(String path, QueueEntry.State state, String allowed) {
        words(path).forEach(step -> transitions.get(step).accept(entry));
        QueueStatus.Counts counts = entries.counts();

        transitions.forEach((name, transition) -> {
            if (!words(allowed).contains(name)) {
                assertThatThrownBy(() -> transition.accept(entry), name)
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("is " + state);
            }
        });

        assertThat(entry.state()).isEqualTo(state);
        assertThat(entries.counts()).isEqualTo(counts);
    }

    @Test
    void aCopyOfARowThatHasGoneCannotBeAcquired() {
        words("admit arrive enqueue").forEach(step -> transitions.get(step).accept(entry));
        entries.acquire(entries.findReady(entry.place()));

        assertThatThrownBy(() -> entries.acquire(entry)).hasMessageContaining("has no ready message");
    }

    private static List<String> words(String text) {
        return Arrays.stream(text.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
