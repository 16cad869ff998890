package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.QueueProperties;
import io.lanner.api.Share;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.admin.MemoryStatus;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No queue or connection can take a pool of memory, and all of it comes back. */
@Tag("slow")
class MemorySharesTest extends SmallHeapFixture {
    @Test
    void aStalledExpressQueueRefusesOnlyItsOwnSendsAndIsNamed() {
        Throwable refusal = fill(() -> send(Scope.NONE, message("x".repeat(1000), 4, 0), Delivery.EXPRESS));

        assertThat(refusal).hasMessageContainingAll("queue 'orders' has its share", "memoryLimit");
        assertBystanderIsServed();
        assertThat(warnings()).singleElement().asString().contains("queue 'orders'");
        assertThat(pool("express").holders())
                .singleElement()
                .extracting(MemoryStatus.Holder::name)
                .isEqualTo("queue 'orders'");
        drain(ORDERS);
        assertThat(warnings()).isEmpty();
        assertThat(pool("express").usedBytes()).isZero();
    }

    @Test
    void tenStalledQueuesAndTenOpenTransactionsLeaveRoomForASmallMessage() {
        for (int i = 0; i < 10; i++) {
            Address stalled = Address.queue("stalled" + i);
            declare(stalled, Map.of());
            ManagerSession greedy = engine.connect();
            for (int size : new int[] {10_000, 1000, 0}) {
                Envelope message = message("x".repeat(size), 4, 0);
                fill(() -> session.send(Scope.NONE, stalled, message, Delivery.EXPRESS)
                        .join());
                fill(() -> greedy.send(new Scope.Local(1), stalled, message, Delivery.RECOVERABLE)
                        .join());
            }
        }

        assertBystanderIsServed();
    }

    @Test
    void anOpenTransactionRefusesOnlyItsOwnConnection() {
        session.identify("bulk", false).join();
        Scope.Local work = newWork();

        Throwable refusal = fill(() -> send(work, message("x".repeat(1000), 4, 0), Delivery.RECOVERABLE));

        assertThat(refusal).hasMessageContainingAll("client id 'bulk' has its share", "Commit more often");
        assertBystanderIsServed();
        session.commit(work).join();
        assertThat(pool("uncommitted").usedBytes()).isZero();
    }

    @Test
    void aConsumerThatNeverAcknowledgesIsRefusedAndGoesOnOnceItDoes() {
        sendMany(20_000, 0);
        long reader = reader(ORDERS);
        Scope.Local work = newWork();

        Throwable refusal = fill(() -> take(reader, work));

        assertThat(refusal).hasMessageContainingAll("unacknowledged message from 'orders'", "embedded connection");
        assertBystanderIsServed();
        session.commit(work).join();
        assertThat(take(reader, work).deliveryCount()).isOne();
        session.close();
        session = engine.connect();
        assertThat(pool("connections").usedBytes()).isZero();
    }

    @Test
    void aTransactionsJournalCopiesCountTowardItsShare() {
        declare(ORDERS, Map.of("journal", "true"));
        for (int i = 0; i < 200; i++) {
            send("x".repeat(10_000));
        }
        long reader = reader(ORDERS);
        Scope.Local work = newWork();

        assertThat(fill(() -> take(reader, work))).hasMessageContaining("uncommitted sends");
        assertBystanderIsServed();
    }

    @Test
    void aConnectionThatLeaksConsumersOrTemporaryQueuesIsRefused() {
        assertThat(fill(() -> reader(ORDERS))).hasMessageContaining("another consumer");
        assertThat(fill(() -> session.createTemporary(Address.temporary(Address.Kind.TEMPORARY_QUEUE))
                        .join()))
                .hasMessageContaining("another temporary destination");

        assertBystanderIsServed();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 60_000})
    void aBacklogIsRefusedAtItsShareAndCanBeOpenedAgainAndDrained(long delayMs) throws IOException {
        Throwable refusal = fill(() -> sendMany(1000, delayMs));
        long accepted = info(ORDERS).messages();

        assertThat(refusal).hasMessageContainingAll("queue 'orders' has its share", "waiting messages");
        assertThat(pool("backlog").usedBytes()).isLessThan(pool("backlog").limitBytes());
        assertBystanderIsServed();
        killAndRestart();
        clock.advance(delayMs);
        assertThat(drain(ORDERS)).hasSize((int) accepted);
        assertThat(pool("backlog").holders()).noneMatch(holder -> holder.name().contains("orders"));
    }

    @Test
    void topicsCountUntilTheyAreDeleted() {
        long before = pool("backlog").usedBytes();
        AtomicInteger created = new AtomicInteger();
        List<CompletableFuture<Void>> calls = Stream.generate(() -> session.admin()
                        .declare(
                                Address.topic("t" + created.incrementAndGet()),
                                QueueProperties.NONE,
                                Declaration.CREATE))
                .limit(5000)
                .toList();

        assertThatThrownBy(calls.get(4999)::join).hasMessageContaining("another queue, topic");
        assertBystanderIsServed();
        restart();
        long full = pool("backlog").usedBytes();
        assertThat(full).isGreaterThan(before + (2 << 20));
        session.admin().deleteTopic(Address.topic("t1")).join();
        assertThat(pool("backlog").usedBytes()).isLessThan(full);
    }

    @Test
    void subqueuesCountWhileTheyHaveMessages() {
        for (int i = 0; i < 3000; i++) {
            send(Scope.NONE, message("x", 4, 0), Delivery.EXPRESS);
        }
        long source = reader(ORDERS);
        AtomicInteger moved = new AtomicInteger();

        Throwable refusal = fill(() -> {
            Address subqueue = Address.queue("orders;" + moved.get());
            long target = session.openReader(new ReaderSpec(subqueue, Access.MOVE, Share.DENY_NONE))
                    .join();
            long first = session.browse(ORDERS, "", 0).join().orElseThrow().lookupId();
            session.move(Scope.NONE, source, first, target).join();
            session.closeReader(target).join();
            moved.incrementAndGet();
        });

        assertThat(refusal).hasMessageContainingAll("another subqueue", "queue 'orders' has its share");
        assertBystanderIsServed();
        for (int i = 0; i < moved.get(); i++) {
            assertThat(drain(Address.queue("orders;" + i))).hasSize(1);
        }
        drain(ORDERS);
        assertThat(pool("backlog").holders()).noneMatch(holder -> holder.name().contains("orders"));
    }

    @Test
    void aBacklogFromALargerHeapCanBeDrained() {
        sendMany(40_000, 0);
        settings = withHeap(4 << 20);
        restart();
        assertThat(pool("backlog").usedBytes()).isGreaterThan(pool("backlog").limitBytes());

        long reader = reader(ORDERS);
        Scope.Local work = newWork();
        for (int i = 1; take(reader, work) != null; i++) {
            if (i % 50 == 0) {
                session.commit(work).join();
            }
        }

        assertThat(info(ORDERS).messages()).isZero();
    }

    @Test
    void aQueueWhoseDeadLettersHaveTheirShareTakesNoMore() {
        declare(ORDERS, Map.of("maxDeliveries", "1"));
        long reader = reader(ORDERS);

        Throwable refusal = fill(() -> {
            sendMany(1000, 0);
            Scope.Local work = newWork();
            Stream.generate(() -> take(reader, work))
                    .takeWhile(Objects::nonNull)
                    .forEach(message -> {});
            session.rollback(work).join();
            awaitLog();
        });

        assertThat(refusal).hasMessageContainingAll("dead letters go to a full queue", "DEADXACT");
        assertBystanderIsServed();
    }

    private void sendMany(int count, long delayMs) {
        for (int sent = 0; sent < count; sent += 1000) {
            Scope.Local work = newWork();
            try {
                for (int i = 0; i < 1000; i++) {
                    send(work, message("x", delayMs, Map.of()), Delivery.RECOVERABLE);
                }
            } finally {
                session.commit(work).join();
            }
        }
    }

    private List<String> warnings() {
        return session.admin().describeManager().join().warnings();
    }
}
