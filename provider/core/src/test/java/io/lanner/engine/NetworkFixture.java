package io.lanner.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Share;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import io.lanner.support.Threads;
import io.lanner.testing.ManualClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Three machines in a chain, with routes both ways, that a test starts as it needs them. They share a clock. */
public abstract class NetworkFixture {
    static final String ORDERS_ON_B = "b\\private$\\orders";
    static final String ORDERS_ON_C = "c\\private$\\orders";
    static final String DEAD = Address.DEAD_LETTERS.name();

    protected final ManualClock clock = new ManualClock();

    @TempDir
    protected Path root;

    protected Machine a;
    Machine b;
    Machine c;

    private final List<Machine> machines = new ArrayList<>();
    private final MessageId.Source ids = new MessageId.Source();
    private long lastWork;

    @BeforeEach
    protected void layOut() {
        a = machine("a");
        b = machine("b");
        c = machine("c");
        a.peers.put("b", b);
        b.peers.putAll(Map.of("a", a, "c", c));
        c.peers.put("b", b);
        a.routes.put("c", "b");
        c.routes.put("a", "b");
    }

    @AfterEach
    protected void stopAll() {
        machines.forEach(Machine::stop);
    }

    Machine machine(String name) {
        Machine machine = new Machine(name, root.resolve(name + machines.size()), clock);
        machines.add(machine);
        return machine;
    }

    /** Starts machines, each with the queues {@code orders} and {@code admin}. */
    void start(Machine... starting) {
        for (Machine machine : starting) {
            machine.start();
            declare(machine, "orders", Map.of());
            declare(machine, "admin", Map.of());
        }
    }

    void declare(Machine on, String queue, Map<String, String> properties) {
        answer(on.session
                .admin()
                .declare(Address.queue(queue), QueueProperties.NONE.with(properties), Declaration.ENSURE));
    }

    /** Lets time pass until a condition holds. */
    protected void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .pollInSameThread()
                .until(() -> {
                    clock.advance(20);
                    return condition.call();
                });
    }

    <T> T answer(CompletableFuture<T> call) {
        until(call::isDone);
        return Threads.await(call);
    }

    void assertFails(ErrorCode code, String cause, CompletableFuture<?> call) {
        assertThatThrownBy(() -> answer(call))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        MessageQueueException.class,
                        e -> assertThat(e.errorCode()).isEqualTo(code));
    }

    Envelope message(String to, String text, int priority, Address replyTo, Map<String, Object> properties) {
        long nowMs = clock.nowMs();
        return Envelope.of(
                new Headers(
                        ids.next(),
                        priority,
                        0,
                        nowMs,
                        nowMs,
                        BodyType.BYTES,
                        Address.queue(to),
                        replyTo,
                        null,
                        null,
                        properties),
                text.getBytes(UTF_8));
    }

    CompletableFuture<Void> offer(
            Machine from, String to, String text, Delivery delivery, Map<String, Object> properties) {
        return from.session.send(Scope.NONE, Address.queue(to), message(to, text, 4, null, properties), delivery);
    }

    void send(Machine from, String to, String... texts) {
        for (String text : texts) {
            answer(offer(from, to, text, Delivery.RECOVERABLE, Map.of()));
        }
    }

    void send(Machine from, Scope scope, String to, String text, int priority) {
        answer(from.session.send(
                scope, Address.queue(to), message(to, text, priority, null, Map.of()), Delivery.RECOVERABLE));
    }

    Scope.Local newWork() {
        return new Scope.Local(++lastWork);
    }

    OutgoingInfo outgoing(Machine on, String name) {
        return on.session.admin().listOutgoing().join().stream()
                .filter(queue -> queue.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Lets time pass until no running machine has an outgoing message. */
    void untilDelivered(Machine... running) {
        // Twice, as a message can move to a machine that has just been looked at.
        Callable<Boolean> empty = () -> Stream.concat(Stream.of(running), Stream.of(running))
                .flatMap(machine -> machine.session.admin().listOutgoing().join().stream())
                .allMatch(queue -> queue.messages() == 0);
        until(empty);
    }

    long open(Machine on, String queue, Access access) {
        return answer(on.session.openReader(new ReaderSpec(Address.queue(queue), access, Share.DENY_NONE)));
    }

    /** Waits for a number of messages, and returns all that are then there. */
    List<Received> receive(Machine on, String queue, int atLeast) {
        until(() -> on.session.admin().describe(Address.queue(queue)).join().messages() >= atLeast);
        long reader = open(on, queue, Access.RECEIVE);
        List<Received> messages = new ArrayList<>();
        while (on.session.claim(reader, Claim.next(false)).join()) {
            messages.add(on.session.deliver(reader, Scope.NONE).join().orElseThrow());
        }
        on.session.closeReader(reader).join();
        return messages;
    }

    List<String> texts(Machine on, String queue, int atLeast) {
        return receive(on, queue, atLeast).stream().map(EngineFixture::text).toList();
    }

    static MessageClass classOf(Received message) {
        return MessageClass.of((Integer) message.headers().properties().get(MsmqProperties.CLASS));
    }

    protected void sendTogether(Machine from, String queue, String... texts) {
        Scope.Local work = newWork();
        for (String text : texts) {
            send(from, work, queue, text, 4);
        }
        answer(from.session.commit(work));
    }
}
