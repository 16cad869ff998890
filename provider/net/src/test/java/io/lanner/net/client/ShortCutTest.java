package io.lanner.net.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanner.api.Delivery;
import io.lanner.api.QueueProperties;
import io.lanner.embedded.ListeningManager;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import io.lanner.jms.message.LannerTopic;
import io.lanner.net.NetFixture;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.admin.TopicInfo;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a JMS application sees of a connection that is cut, or that falls silent. */
@Tag("slow")
class ShortCutTest extends NetFixture {
    private static final Queue QUEUE = new LannerQueue("orders");
    private static final int COUNT = 3000;

    /** What is lost before the cut. */
    enum Loses {
        NOTHING,
        CALLS,
        ANSWERS
    }

    @ParameterizedTest
    @CsvSource({
        "PERSISTENT,CALLS,false",
        "PERSISTENT,ANSWERS,false",
        "EXPRESS,CALLS,false",
        "EXPRESS,NOTHING,false",
        "PERSISTENT,CALLS,true",
        "PERSISTENT,ANSWERS,true",
        "EXPRESS,CALLS,true",
        "EXPRESS,NOTHING,true"
    })
    void automaticAcknowledgmentRepeatsAndMarksNothing(String mode, Loses loses, boolean listens) throws Exception {
        fill(mode.equals("PERSISTENT"));
        BlockingQueue<JMSException> failures = new LinkedBlockingQueue<>();
        JMSContext context = factory("").createContext();
        context.setExceptionListener(failures::add);
        JMSConsumer consumer = context.createConsumer(QUEUE);
        List<String> seen = new CopyOnWriteArrayList<>();
        Consumer<Message> handle = message -> {
            seen.add(describe(message));
            if (seen.size() % 500 == 10) {
                switch (loses) {
                    case CALLS -> proxy.dropCalls();
                    case ANSWERS -> proxy.dropAnswers();
                    case NOTHING -> {}
                }
                var unused = CompletableFuture.runAsync(
                        proxy::cut, CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
            }
        };

        if (listens) {
            consumer.setMessageListener(handle::accept);
        } else {
            for (int i = 0; i < COUNT; i++) {
                handle.accept(consumer.receive(TIMEOUT.toMillis()));
            }
        }

        eventually(() -> orders().messages() == 0 && seen.size() >= COUNT);
        assertThat(seen)
                .isEqualTo(IntStream.range(0, COUNT).mapToObj(i -> i + ":1").toList());
        assertThat(failures).isEmpty();
    }

    @Test
    void acknowledgmentsThatARestartHasLostAreMadeAgain() {
        fill(true);
        JMSConsumer consumer = factory("").createContext().createConsumer(QUEUE);
        List<String> seen = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            if (i == 1000) {
                proxy.dropCalls();
            } else if (i == 1003) {
                restart();
            }
            Message message = consumer.receive(i >= 1000 && i < 1003 ? 1 : TIMEOUT.toMillis());
            if (message != null) {
                seen.add(describe(message).split(":", -1)[0]);
            }
        }
        seen.addAll(Stream.generate(consumer::receiveNoWait)
                .takeWhile(Objects::nonNull)
                .map(message -> describe(message).split(":", -1)[0])
                .toList());

        assertThat(seen)
                .isEqualTo(IntStream.range(0, COUNT).mapToObj(Integer::toString).toList());
    }

    @Test
    void eachRecoverableMessageHasAnAcknowledgmentOfItsOwn() {
        fill(true);
        JMSConsumer consumer = factory(NO_HEARTBEAT).createContext().createConsumer(QUEUE);
        long before = proxy.callBytes();

        for (int i = 0; i < COUNT; i++) {
            assertThat(consumer.receive(TIMEOUT.toMillis())).isNotNull();
        }

        // The shortest call has this many bytes.
        long callForEach = 22L * COUNT;
        eventually(() -> orders().messages() == 0);
        assertThat(proxy.callBytes() - before).isGreaterThanOrEqualTo(callForEach);
    }

    @Test
    void temporaryQueuesAndSubscriptionsKeepTheirMessagesAndMissNone() {
        JMSContext here = direct();
        Topic topic = topic();
        JMSContext context = factory("").createContext();
        Queue replies = context.createTemporaryQueue();
        Topic news = context.createTemporaryTopic();
        List<JMSConsumer> consumers = List.of(
                context.createConsumer(replies),
                context.createConsumer(news),
                context.createConsumer(topic),
                context.createConsumer(topic),
                context.createSharedConsumer(topic, "shared"));
        Consumer<String> sendToAll = text -> List.of(replies, news, topic)
                .forEach(to -> here.createProducer().send(to, text));

        sendToAll.accept("before");
        cutOffAndAwaitManager();
        sendToAll.accept("meanwhile");
        proxy.admit();

        for (JMSConsumer consumer : consumers) {
            assertThat(describe(consumer.receive(TIMEOUT.toMillis()))).isEqualTo("before:1");
            assertThat(describe(consumer.receive(TIMEOUT.toMillis()))).isEqualTo("meanwhile:1");
        }
    }

    @Test
    void pastTheTimeoutTheyAreLostAndEachConsumersNextCallSaysSo() {
        JMSContext here = direct();
        Topic topic = topic();
        JMSContext context = factory("timeout=100").createContext();
        Queue replies = context.createTemporaryQueue();
        Queue unread = context.createTemporaryQueue();
        List<JMSConsumer> consumers =
                new ArrayList<>(List.of(context.createConsumer(replies), context.createConsumer(topic)));

        proxy.refuse();
        proxy.cut();
        eventually(() -> subscriptions().isEmpty());
        proxy.admit();

        assertThatThrownBy(() -> consumers.get(0).receive(TIMEOUT.toMillis()))
                .hasMessageContainingAll("temporary queue", "was lost");
        consumers.add(context.createConsumer(unread));
        assertThatThrownBy(consumers.get(1)::receiveNoWait)
                .hasMessageContainingAll("subscription to 'prices'", "was lost");
        assertThatThrownBy(consumers.get(2)::receiveNoWait).hasMessageContaining("was lost");
        List.of(replies, topic, unread).forEach(to -> here.createProducer().send(to, "later"));
        consumers.forEach(
                consumer -> assertThat(describe(consumer.receiveNoWait())).isEqualTo("later:1"));
    }

    @Test
    void whatIsClosedDuringACutIsGoneOnceTheClientIsBack() {
        Topic topic = topic();
        LannerConnectionFactory factory = factory("timeout=3600000");
        JMSContext stays = factory.createContext();
        JMSContext leaves = factory.createContext();
        JMSConsumer closed = stays.createConsumer(topic);
        leaves.createConsumer(topic);
        Queue replies = leaves.createTemporaryQueue();

        cutOffAndAwaitManager();
        closed.close();
        leaves.close();
        assertThat(subscriptions()).hasSize(2);
        proxy.admit();

        eventually(() -> subscriptions().isEmpty());
        assertThatThrownBy(() -> direct().createProducer().send(replies, "late"))
                .hasMessageContaining("does not exist");
    }

    @Test
    void expressSendsThatHaveReturnedArriveThoughTheirConnectionIsCutAndClosed() {
        JMSContext context = factory("").createContext();
        JMSProducer producer = context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        for (int i = 0; i < COUNT; i++) {
            producer.send(QUEUE, Integer.toString(i));
            if (i == COUNT - 50) {
                proxy.dropCalls();
                var unused = CompletableFuture.runAsync(
                        proxy::cut, CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS));
            }
        }
        context.close();

        assertThat(drain())
                .isEqualTo(IntStream.range(0, COUNT).mapToObj(Integer::toString).toList());
    }

    /** Nothing here could end before the heartbeats were missed, which takes longer than a test may. */
    @ParameterizedTest
    @ValueSource(ints = {JMSContext.AUTO_ACKNOWLEDGE, JMSContext.SESSION_TRANSACTED})
    void aTimedReceiveAndAClosingEndOnASilentLink(int mode) {
        JMSContext context = factory(NO_HEARTBEAT + "&timeout=3600000").createContext(mode);
        JMSConsumer consumer = context.createConsumer(QUEUE);
        proxy.stall();

        assertThat(CompletableFuture.runAsync(() -> {
                    assertThat(consumer.receive(1)).isNull();
                    if (mode == JMSContext.SESSION_TRANSACTED) {
                        context.commit();
                    }
                    consumer.close();
                    context.close();
                }))
                .succeedsWithin(TIMEOUT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeliveryThatASilentLinkHeldUpIsTakenBackUncounted(boolean transacted) {
        ManagerSession session = session();
        Scope scope = transacted ? WORK : Scope.NONE;
        long reader = reader(session);
        send(local, "first").join();
        send(local, "second").join();
        receive(session, reader, scope);
        assertThat(session.claim(reader, Claim.next(false)).join()).isTrue();

        proxy.stall();
        assertThat(session.deliver(reader, scope)).succeedsWithin(TIMEOUT).isEqualTo(Optional.empty());
        proxy.resume();
        session.commit(WORK).join();

        Optional<Received> left = receive(local, reader(local), Scope.NONE);
        assertThat(text(left)).isEqualTo("second");
        assertThat(left.orElseThrow().deliveryCount()).isOne();
        assertThat(drain()).isEmpty();
    }

    @Test
    void aShortTimeoutFindsAMatchBehindALongBacklog() {
        fill(true);
        direct().createProducer().setProperty("wanted", true).send(QUEUE, "match");

        assertThat(describe(factory("")
                        .createContext()
                        .createConsumer(QUEUE, "wanted")
                        .receive(1)))
                .isEqualTo("match:1");
    }

    @Test
    void noExpressSendReturnsOnceItsQueuesDeletionHas() {
        JMSProducer producer =
                factory("").createContext().createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        for (int i = 0; i < 1000; i++) {
            producer.send(QUEUE, "burst");
        }

        local.admin().deleteQueue(ORDERS).join();

        assertThatThrownBy(() -> producer.send(QUEUE, "late")).hasMessageContaining("does not exist");
    }

    @Test
    void manyBurstsTogetherFillAQuotaExactlyAndLoseNothing() {
        local.admin()
                .declare(ORDERS, QueueProperties.NONE.withQuotaKb(1024), Declaration.UPDATE)
                .join();
        LannerConnectionFactory factory = factory("");
        List<JMSContext> contexts =
                Stream.generate(factory::createContext).limit(20).toList();
        long returned = 0;
        Throwable refusal = null;
        for (int i = 0; refusal == null; i++) {
            JMSProducer producer = contexts.get(i / 40 % contexts.size())
                    .createProducer()
                    .setDeliveryMode(DeliveryMode.NON_PERSISTENT);
            refusal = catchThrowable(() -> producer.send(QUEUE, "burst"));
            returned += refusal == null ? 1 : 0;
        }
        contexts.forEach(JMSContext::close);

        assertThat(refusal).hasMessageContaining("quota of 1024 KB");
        assertThat(orders().messages()).isEqualTo(returned);
        assertThat(orders().bytes()).isBetween(1000L << 10, 1024L << 10);
    }

    private JMSContext direct() {
        return closing(new LannerConnectionFactory(ListeningManager.url(manager.port())))
                .createContext();
    }

    private Topic topic() {
        local.admin()
                .declare(Address.topic("prices"), QueueProperties.NONE, Declaration.CREATE)
                .join();
        return new LannerTopic("prices");
    }

    private List<TopicInfo.Subscription> subscriptions() {
        return local.admin().listTopics().join().get(0).subscriptions();
    }

    private void cutOffAndAwaitManager() {
        proxy.refuse();
        proxy.cut();
        eventually(() -> subscriptions().stream().allMatch(subscription -> subscription.consumers() == 0));
    }

    private void fill(boolean recoverable) {
        Scope scope = recoverable ? WORK : Scope.NONE;
        for (int i = 0; i < COUNT; i++) {
            local.send(scope, ORDERS, message(Integer.toString(i)), Delivery.EXPRESS)
                    .join();
        }
        local.commit(WORK).join();
    }

    private static String describe(Message message) {
        try {
            return message.getBody(String.class) + ":" + message.getIntProperty("JMSXDeliveryCount");
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }
}
