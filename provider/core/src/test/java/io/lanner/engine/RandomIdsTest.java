package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Acknowledge;
import io.lanner.api.Delivery;
import io.lanner.api.QueueProperties;
import io.lanner.log.MemoryLog;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import io.lanner.testing.ManualClock;
import io.lanner.testing.SeededIds;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RandomIdsTest {
    @Test
    void oneSeedGivesTheSameNamesAndIds() {
        assertThat(namesFrom(1)).isEqualTo(namesFrom(1)).doesNotContainAnyElementsOf(namesFrom(2));
    }

    /** Returns what is random in a run: the manager's id, a plain subscription's name, and an acknowledgment's id. */
    private static List<String> namesFrom(long seed) {
        Address news = Address.topic("news");
        Address admin = Address.queue("admin");
        try (Engine engine = Engine.open(
                new MemoryLog(1 << 20), new ManualClock(), SeededIds.from(seed), EngineSettings.defaults())) {
            ManagerSession session = engine.connect();
            session.admin()
                    .declare(news, QueueProperties.NONE, Declaration.CREATE)
                    .join();
            session.admin()
                    .declare(admin, QueueProperties.NONE, Declaration.CREATE)
                    .join();
            session.openReader(new ReaderSpec(news, "", ReaderSpec.Kind.PLAIN, "", false, 0))
                    .join();
            Map<String, Object> asks = Map.of(
                    MsmqProperties.ADMIN_QUEUE, "admin", MsmqProperties.ACKNOWLEDGE, Acknowledge.POS_ARRIVAL.flag());
            Headers headers = new Headers(
                    new MessageId(new UUID(1, 1), 1), 4, 0, 0, 0, BodyType.NONE, news, null, null, null, asks);
            session.send(Scope.NONE, news, Envelope.of(headers, new byte[0]), Delivery.EXPRESS)
                    .join();
            return List.of(
                    session.managerId().toString(),
                    session.admin()
                            .listTopics()
                            .join()
                            .get(0)
                            .subscriptions()
                            .get(0)
                            .name(),
                    session.browse(admin, "", 0)
                            .join()
                            .orElseThrow()
                            .headers()
                            .id()
                            .toString());
        }
    }
}
