package io.lanner.engine;

import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Sessions that each wait for a message, handle it at once, and wait again. */
final class Consumers {
    private static final long TICK_MS = 50;

    /** One delivery, and how long after the sessions began it was. */
    record Failed(String text, int deliveryCount, long atMs) {}

    final List<String> successes = new ArrayList<>();
    final List<Failed> failures = new ArrayList<>();

    private final EngineFixture fixture;
    private final long startMs;
    private final Map<Long, CompletableFuture<Boolean>> claims = new LinkedHashMap<>();
    private final Predicate<String> succeeds;

    Consumers(EngineFixture fixture, int count, String selector, Predicate<String> succeeds) {
        this.fixture = fixture;
        this.succeeds = succeeds;
        this.startMs = fixture.clock.elapsedMs();
        for (int i = 0; i < count; i++) {
            long reader = fixture.reader(EngineFixture.ORDERS, selector);
            claims.put(reader, fixture.session.claim(reader, Claim.next(true)));
        }
    }

    void runFor(long ms) {
        handleAll();
        for (long elapsed = 0; elapsed < ms; elapsed += TICK_MS) {
            fixture.clock.advance(TICK_MS);
            handleAll();
        }
    }

    void close() {
        claims.keySet().forEach(reader -> fixture.session.closeReader(reader).join());
    }

    private void handleAll() {
        while (claims.values().stream().anyMatch(CompletableFuture::isDone)) {
            claims.replaceAll((reader, claim) -> claim.isDone() ? handle(reader) : claim);
        }
    }

    private CompletableFuture<Boolean> handle(long reader) {
        ManagerSession session = fixture.session;
        Scope.Local work = fixture.newWork();
        Received received = session.deliver(reader, work).join().orElseThrow();
        String text = EngineFixture.text(received);
        if (succeeds.test(text)) {
            successes.add(text);
            session.commit(work).join();
        } else {
            failures.add(new Failed(text, received.deliveryCount(), fixture.clock.elapsedMs() - startMs));
            session.rollback(work).join();
        }
        return session.claim(reader, Claim.next(true));
    }
}
