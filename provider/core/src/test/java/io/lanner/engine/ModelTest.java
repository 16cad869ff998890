package io.lanner.engine;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.Lookup;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueInfo;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs seeded random operations on the real engine and store, and on a {@link ReferenceQueue}, which must agree. */
@Tag("slow")
class ModelTest extends EngineFixture {
    private static final Address ADMIN = Address.queue("admin");

    /** Time moves in whole sweep intervals, and messages expire between them, so that both sides drop them at once. */
    private static final long TICK_MS = 2000;

    private final ReferenceQueue model = new ReferenceQueue();
    private final Map<Scope.Local, ReferenceQueue.Work> transactions = new LinkedHashMap<>();
    private final Map<Long, ReferenceQueue.Position> cursors = new LinkedHashMap<>();

    /** The model's order for each lookup id that the engine has given out. */
    private final Map<Long, Long> lookups = new LinkedHashMap<>();

    private final Set<String> outcomesSeen = new TreeSet<>();
    private Random random;
    private long reader;
    private int sent;

    @ParameterizedTest
    @MethodSource("seeds")
    void theEngineAgreesWithThePlainModel(long seed) throws IOException {
        random = new Random(seed);
        declare(ORDERS, Map.of("maxDeliveries", "0"));
        declare(ADMIN, Map.of());
        open();
        for (int step = 0; step < 1500; step++) {
            step();
            model.expire();
            // Removals with acknowledgments take a sync, and each may start another.
            await().alias("step " + step)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .pollInSameThread()
                    .untilAsserted(this::assertSameSize);
        }

        assertThat(outcomesSeen).contains(ReferenceQueue.NOTHING, "refused", "MQ_ERROR_ILLEGAL_CURSOR_ACTION");
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("lanner.seeds", Boolean.getBoolean("lanner.long") ? 12 : 4));
    }

    private void step() throws IOException {
        int choice = random.nextInt(100);
        if (choice < 33) {
            sendOne();
        } else if (choice < 48) {
            readHead();
        } else if (choice < 65) {
            readAtCursor();
        } else if (choice < 75) {
            readByLookupId();
        } else if (choice < 87) {
            endTransaction();
        } else if (choice < 90) {
            long kb = random.nextInt(12);
            declare(ORDERS, Map.of("quota", "" + kb));
            model.quotaBytes = kb * 1024;
        } else if (choice < 96) {
            waitWithATimeout();
        } else if (choice < 98) {
            compareAcknowledgments();
        } else if (choice < 99) {
            session.purge(reader).join();
            model.purge();
        } else {
            crash();
        }
    }

    private void sendOne() {
        Scope scope = anyScope();
        boolean express = random.nextBoolean();
        // Only a message outside any transaction's reach expires, or the moment of its drop would be the sweep's
        // choice.
        long expiration = Scope.NONE.equals(scope) && random.nextInt(3) == 0 ? clock.nowMs() + TICK_MS / 2 : 0;
        String text = sent++ + "x".repeat(random.nextInt(300));
        Envelope message =
                message(text, 3 + random.nextInt(3), expiration, 0, Map.of(MsmqProperties.ADMIN_QUEUE, "admin"));
        ReferenceQueue.Item item = new ReferenceQueue.Item(
                text, message.priority(), message.size(), expiration, !express || !Scope.NONE.equals(scope));

        boolean accepted = session.send(scope, ORDERS, message, express ? Delivery.EXPRESS : Delivery.RECOVERABLE)
                .handle((done, refusal) -> refusal == null)
                .join();

        assertThat(accepted).isEqualTo(model.send(item, transactions.get(scope)));
        outcomesSeen.add(accepted ? "accepted" : "refused");
    }

    private void readHead() {
        boolean peek = random.nextInt(3) == 0;
        ReferenceQueue.Item item = peek ? model.atOrAfter(0) : model.head();
        Scope scope = scopeFor(item);
        compare(
                model.read(item, peek, transactions.get(scope)),
                reader,
                new Claim(peek, Claim.Position.HEAD, 0, 0),
                scope);
    }

    private void readAtCursor() {
        if (cursors.size() < 3 || random.nextInt(20) == 0) {
            cursors.put(session.copyReader(reader, 0).join(), new ReferenceQueue.Position());
        }
        long cursor = pick(cursors.keySet());
        boolean next = random.nextBoolean();
        boolean peek = next || random.nextInt(3) > 0;
        Scope scope = scopeFor(model.atOrAfter(cursors.get(cursor).order));
        String expected = model.readAt(cursors.get(cursor), next, peek, transactions.get(scope));
        compare(
                expected,
                cursor,
                new Claim(peek, next ? Claim.Position.CURSOR_NEXT : Claim.Position.CURSOR_CURRENT, 0, 0),
                scope);
    }

    private void readByLookupId() {
        long id = lookups.isEmpty() ? 0 : pick(lookups.keySet());
        long order = lookups.getOrDefault(id, 0L);
        boolean exists = model.at(order) != null;
        Claim.Position position = Claim.Position.valueOf("LOOKUP_" + pick(List.of(Lookup.values())));
        ReferenceQueue.Item item = switch (position) {
            case LOOKUP_FIRST -> model.atOrAfter(0);
            case LOOKUP_LAST -> model.before(Long.MAX_VALUE);
            case LOOKUP_NEXT -> exists ? model.atOrAfter(order + 1) : null;
            case LOOKUP_PREVIOUS -> exists ? model.before(order) : null;
            default -> model.at(order);
        };
        boolean peek = random.nextBoolean();
        Scope scope = scopeFor(item);
        compare(model.read(item, peek, transactions.get(scope)), reader, new Claim(peek, position, id, 0), scope);
    }

    private void waitWithATimeout() {
        boolean empty = model.items.stream().allMatch(item -> item.locked);
        CompletableFuture<Boolean> waiting =
                empty ? session.claim(reader, new Claim(false, Claim.Position.HEAD, 0, TICK_MS)) : null;
        clock.advance(TICK_MS - 1);
        assertThat(waiting == null || !waiting.isDone()).isTrue();
        clock.advance(1);
        assertThat(waiting == null || !waiting.getNow(true)).isTrue();
        model.nowMs = clock.nowMs();
    }

    private void endTransaction() {
        if (transactions.isEmpty()) {
            return;
        }
        Scope.Local scope = pick(transactions.keySet());
        ReferenceQueue.Work work = transactions.remove(scope);
        // A third abort would bring in the outage rules, which have tests of their own.
        if (random.nextBoolean() || work.receives.stream().anyMatch(item -> item.aborts >= 2)) {
            session.commit(scope).join();
            model.commit(work);
        } else {
            session.rollback(scope).join();
            model.abort(work);
        }
    }

    private void crash() throws IOException {
        transactions.values().forEach(model::abort);
        model.restart();
        if (random.nextBoolean()) {
            killAndRestart();
        } else {
            restart();
        }
        open();
    }

    private void open() {
        transactions.clear();
        cursors.clear();
        reader = reader(ORDERS);
        model.nowMs = clock.nowMs();
    }

    private void compare(String expected, long from, Claim claim, Scope scope) {
        List<ReferenceQueue.Item> before = List.copyOf(model.items);
        String actual;
        try {
            Optional<Received> found = Optional.empty();
            if (session.claim(from, claim).join()) {
                found = (claim.peek() ? session.inspect(from) : session.deliver(from, scope)).join();
            }
            found.ifPresent(message -> before.stream()
                    .filter(item -> item.text.equals(text(message)))
                    .forEach(item -> lookups.put(message.lookupId(), item.order())));
            actual = found.map(message -> text(message) + " " + (message.deliveryCount() - 1) + " "
                            + (message.delivery() == Delivery.RECOVERABLE))
                    .orElse(ReferenceQueue.NOTHING);
        } catch (CompletionException e) {
            actual = ((MessageQueueException) e.getCause()).errorCode().name();
        }
        assertThat(actual).as(claim.toString()).isEqualTo(expected);
        outcomesSeen.add(actual);
    }

    private void compareAcknowledgments() {
        long admin = reader(ADMIN);
        List<String> nacks = Stream.generate(() -> take(admin, Scope.NONE))
                .takeWhile(Objects::nonNull)
                .map(nack -> nack.headers().properties().get(MsmqProperties.CLASS) + " " + text(nack))
                .toList();
        assertThat(nacks).containsExactlyInAnyOrderElementsOf(model.nacks.keySet());
        model.nacks.clear();
    }

    private void assertSameSize() {
        QueueInfo orders = info(ORDERS);
        assertThat(List.of(orders.messages(), orders.bytes(), info(ADMIN).messages()))
                .containsExactly((long) model.items.size(), model.bytes(), (long) model.nacks.size());
    }

    private Scope scopeFor(ReferenceQueue.Item item) {
        return item != null && item.expiration != 0 ? Scope.NONE : anyScope();
    }

    private Scope anyScope() {
        if (random.nextBoolean()) {
            return Scope.NONE;
        }
        if (transactions.size() < 2) {
            transactions.put(newWork(), new ReferenceQueue.Work());
        }
        return pick(transactions.keySet());
    }

    private <T> T pick(Collection<T> from) {
        return List.copyOf(from).get(random.nextInt(from.size()));
    }
}
