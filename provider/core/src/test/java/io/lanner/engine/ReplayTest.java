package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a replay takes a dead letter, and what a bulk move leaves. */
class ReplayTest extends EngineFixture {
    private static final String DEAD = Address.DEAD_LETTERS.name();

    /** It has the queue's name. */
    private static final Address TOPIC = Address.topic("orders");

    @BeforeEach
    void deadLetterAtTheFirstFailure() {
        declare(ORDERS, Map.of("maxDeliveries", "1"));
        declare(TOPIC, Map.of("maxDeliveries", "1"));
    }

    @Test
    void eachGoesToItsOwnOriginThoughAllHaveOneName() {
        long durable = subscribe(session, ReaderSpec.Kind.SHARED_DURABLE, "a/b");
        kill("durable", durable);
        long shared = subscribe(session, ReaderSpec.Kind.SHARED, "a/b");
        kill("shared", shared);
        ManagerSession named = engine.connect();
        named.identify("a", true).join();
        long withId = subscribe(named, ReaderSpec.Kind.DURABLE, "b");
        take(durable, Scope.NONE);
        session.send(Scope.NONE, TOPIC, message("with an id", 4, 0), Delivery.RECOVERABLE)
                .join();
        take(durable, Scope.NONE);
        take(shared, Scope.NONE);
        Scope.Local work = newWork();
        named.claim(withId, Claim.next(false)).join();
        named.deliver(withId, work).join();
        named.rollback(work).join();
        awaitLog();

        assertThat(session.admin().messages().replay(DEAD, lookupIds(DEAD)).join())
                .isEqualTo(new MessageAdmin.Progress(3, 3, List.of()));

        assertThat(text(take(durable, Scope.NONE))).isEqualTo("durable");
        assertThat(text(take(shared, Scope.NONE))).isEqualTo("shared");
        named.claim(withId, Claim.next(false)).join();
        assertThat(text(named.deliver(withId, Scope.NONE).join().orElseThrow())).isEqualTo("with an id");
        assertThat(take(durable, Scope.NONE)).isNull();
        assertThat(take(shared, Scope.NONE)).isNull();
    }

    @Test
    void aSubqueuesGoesBackThereThoughASubscriptionHasItsName() {
        Address subqueue = Address.queue("orders;audit");
        send("moved");
        session.admin()
                .messages()
                .move("orders", lookupIds("orders"), subqueue.name())
                .join();
        long reader = reader(subqueue);
        failNext(reader);
        awaitLog();
        session.closeReader(reader).join();
        long subscription = subscribe(session, ReaderSpec.Kind.SHARED_DURABLE, "audit");

        session.admin().messages().replay(DEAD, lookupIds(DEAD)).join();

        assertThat(drain(subqueue)).containsExactly("moved");
        assertThat(take(subscription, Scope.NONE)).isNull();
    }

    @Test
    void thoseWhoseOriginIsGoneArePassedOverAndReported() {
        long durable = subscribe(session, ReaderSpec.Kind.SHARED_DURABLE, "audit");
        kill("unsubscribed", durable);
        session.closeReader(durable).join();
        session.unsubscribe("audit").join();
        kill("plain", reader(TOPIC));
        send("of the queue");
        failNext(reader(ORDERS));
        awaitLog();
        restart();

        MessageAdmin.Progress progress =
                session.admin().messages().replay(DEAD, lookupIds(DEAD)).join();

        assertThat(progress.handled()).isEqualTo(1);
        assertThat(progress.skipped())
                .extracting(MessageAdmin.Skipped::reason)
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("'orders;audit', which no longer exists"),
                        reason -> assertThat(reason).contains("was not durable"));
        assertThat(info(ORDERS).subqueues()).isEmpty();
        assertThat(drain(ORDERS)).containsExactly("of the queue");
        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("unsubscribed", "plain");
    }

    @Test
    void delayedMessagesAreListedMovedAndDeletedButNotBrowsed() {
        Address held = Address.queue("held");
        declare(held, Map.of());
        send(Scope.NONE, message("deleted", 60_000, Map.of()), Delivery.RECOVERABLE);
        send(Scope.NONE, message("moved", 60_000, Map.of()), Delivery.RECOVERABLE);
        List<Long> ids = lookupIds("orders");
        assertThat(text(session.admin()
                        .messages()
                        .read("orders", ids.get(1))
                        .join()
                        .orElseThrow()))
                .isEqualTo("moved");
        assertThat(session.browse(ORDERS, "", 0).join()).isEmpty();

        session.admin().messages().delete("orders", ids.subList(0, 1)).join();
        session.admin().messages().move("orders", ids, "held").join();

        clock.advance(59_999);
        assertThat(drain(held)).isEmpty();
        clock.advance(1);
        assertThat(drain(held)).containsExactly("moved");
        assertThat(info(ORDERS).messages()).isZero();
    }

    @Test
    void aMoveDoesNotLetAGroupsSmallMessagePassALargeOneThatDoesNotFit() {
        Address held = Address.queue("held");
        declare(held, Map.of("quota", "1"));
        send(Scope.NONE, message("1" + " ".repeat(2000), 0, Map.of("JMSXGroupID", "g")), Delivery.RECOVERABLE);
        send(Scope.NONE, message("2", 0, Map.of("JMSXGroupID", "g")), Delivery.RECOVERABLE);
        send("in no group");
        List<Long> ids = lookupIds("orders");

        ids.forEach(id ->
                session.admin().messages().move("orders", List.of(id), "held").join());
        declare(held, Map.of("quota", "unlimited"));
        session.admin().messages().move("orders", ids, "held").join();

        assertThat(drain(held)).map(String::strip).containsExactly("in no group", "1", "2");
    }

    @Test
    void aMessageThatIsClaimedOrReadAheadIsReportedAsStaying() {
        declare(ORDERS, Map.of("maxDeliveries", "2"));
        send("claimed", "ahead");
        List<Long> ids = lookupIds("orders");
        session.claim(reader(ORDERS), Claim.next(false)).join();
        ((RemoteClient.PipelinedSession) session)
                .prefetch(reader(ORDERS), 0, 10)
                .join();

        assertThat(session.admin().messages().delete("orders", ids).join().skipped())
                .extracting(MessageAdmin.Skipped::lookupId)
                .isEqualTo(ids);
    }

    private void kill(String text, long subscriber) {
        session.send(Scope.NONE, TOPIC, message(text, 4, 0), Delivery.RECOVERABLE)
                .join();
        failNext(subscriber);
        awaitLog();
    }

    private long subscribe(ManagerSession subscriber, ReaderSpec.Kind kind, String name) {
        return subscriber
                .openReader(new ReaderSpec(TOPIC, "", kind, name, false, 0))
                .join();
    }
}
