package io.lanner.it.clients;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.embedded.ListeningManager;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.net.testing.LoopbackProxy;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;
import org.springframework.jms.listener.SimpleMessageListenerContainer;

/**
 * Spring's containers and template and the two usual pools, with their default settings, while the manager is cut off or restarted.
 * The URL's timeout is an hour, so whatever waits for that fails its test.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutageIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private enum Pool {
        NONE,
        CACHING,
        POOLED
    }

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private ListeningManager manager;
    private LoopbackProxy proxy;

    @BeforeEach
    void listen() throws IOException {
        manager = new ListeningManager(directory);
        proxy = new LoopbackProxy(manager.port());
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable resource : toClose) {
            resource.close();
        }
        proxy.close();
        manager.close();
    }

    @Test
    void containersGoOnAcrossACutAndARestart() {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        List<AbstractMessageListenerContainer> containers = containers(List.of(Pool.values()), List.of(false, true));
        for (AbstractMessageListenerContainer container : containers) {
            container.setMessageListener((SessionAwareMessageListener<Message>)
                    (message, session) -> heard.add(message.getBody(String.class)));
        }
        start(containers);
        sendUntilHeard(containers, "at first", heard);

        proxy.cut();
        sendOnce(containers, "after the cut");
        awaitHeard(containers, "after the cut", heard);

        stopManager();
        startManager();
        sendUntilHeard(containers, "after the restart", heard);
    }

    @Test
    void aCachedSessionSendsAndReceivesOnceTheManagerIsBack() {
        List<JmsTemplate> templates = new ArrayList<>();
        for (Pool pool : List.of(Pool.CACHING, Pool.POOLED)) {
            for (boolean transacted : List.of(false, true)) {
                JmsTemplate template = new JmsTemplate(factory(pool));
                template.setSessionTransacted(transacted);
                template.setDefaultDestinationName(pool + "-" + transacted);
                templates.add(template);
            }
        }
        templates.forEach(template -> roundTrip(template, "at first"));

        proxy.cut();
        templates.forEach(template -> roundTrip(template, "after the cut"));

        stopManager();
        List<CompletableFuture<Void>> meanwhile = templates.stream()
                .map(template -> inThread(() -> roundTrip(template, "during the restart")))
                .toList();
        startManager();
        meanwhile.forEach(sent -> assertThat(sent).succeedsWithin(PATIENCE));

        stopManager();
        startManager();
        templates.forEach(template -> roundTrip(template, "after the restart"));
    }

    @Test
    void aContextWithIdleContainersClosesWhileTheManagerIsAway() {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        List<AbstractMessageListenerContainer> containers = containers(List.of(Pool.values()), List.of(true));
        DefaultMessageListenerContainer polling = new DefaultMessageListenerContainer();
        polling.setReceiveTimeout(-1);
        DefaultMessageListenerContainer reopening = new DefaultMessageListenerContainer();
        reopening.setCacheLevel(DefaultMessageListenerContainer.CACHE_SESSION);
        reopening.setReceiveTimeout(1);
        ConnectionFactory factory = factory(Pool.NONE);
        containers.add(configure(polling, factory, "polling", false, true));
        containers.add(configure(reopening, factory, "reopening", false, true));
        for (AbstractMessageListenerContainer container : containers) {
            container.setMessageListener((SessionAwareMessageListener<Message>)
                    (message, session) -> heard.add(message.getBody(String.class)));
        }
        GenericApplicationContext spring = start(containers);
        sendUntilHeard(containers, "at first", heard);

        stopManager();
        await().atMost(PATIENCE).until(() -> isWaitingIn("createConsumer") && isWaitingIn("receiveNoWait"));

        assertThat(inThread(spring::close)).succeedsWithin(PATIENCE);
    }

    @Test
    void aContextClosesWhileItsListenersReplyToASilentManagerOrCommit() throws InterruptedException {
        List<AbstractMessageListenerContainer> containers = containers(List.of(Pool.NONE), List.of(false));
        CountDownLatch listening = new CountDownLatch(containers.size());
        CompletableFuture<Void> away = new CompletableFuture<>();
        for (AbstractMessageListenerContainer container : containers) {
            container.setMessageListener((SessionAwareMessageListener<Message>) (message, session) -> {
                listening.countDown();
                away.join();
                if (!session.getTransacted()) {
                    reply(session);
                }
            });
        }
        GenericApplicationContext spring = start(containers);
        sendOnce(containers, "question");
        assertThat(listening.await(PATIENCE.toSeconds(), SECONDS)).isTrue();

        proxy.partition(true, true);
        away.complete(null);
        await().atMost(PATIENCE).until(() -> isWaitingIn("commit") && isWaitingIn("createProducer"));

        assertThat(inThread(spring::close)).succeedsWithin(PATIENCE);
    }

    /** Returns both kinds of container, transacted and not. Those on one kind of pool share that. */
    private List<AbstractMessageListenerContainer> containers(List<Pool> pools, List<Boolean> topics) {
        List<Supplier<AbstractMessageListenerContainer>> kinds =
                List.of(SimpleMessageListenerContainer::new, DefaultMessageListenerContainer::new);
        List<AbstractMessageListenerContainer> containers = new ArrayList<>();
        for (Pool pool : pools) {
            ConnectionFactory factory = factory(pool);
            for (Supplier<AbstractMessageListenerContainer> kind : kinds) {
                for (boolean topic : topics) {
                    for (boolean transacted : List.of(false, true)) {
                        AbstractMessageListenerContainer container = kind.get();
                        String name = String.join(
                                "-",
                                container.getClass().getSimpleName(),
                                pool.name(),
                                topic ? "topic" : "queue",
                                "" + transacted);
                        containers.add(configure(container, factory, name, topic, transacted));
                    }
                }
            }
        }
        return containers;
    }

    private static AbstractMessageListenerContainer configure(
            AbstractMessageListenerContainer container,
            ConnectionFactory factory,
            String name,
            boolean topic,
            boolean transacted) {
        container.setConnectionFactory(factory);
        container.setDestinationName(name);
        container.setPubSubDomain(topic);
        container.setSessionTransacted(transacted);
        return container;
    }

    private GenericApplicationContext start(List<AbstractMessageListenerContainer> containers) {
        GenericApplicationContext spring = new GenericApplicationContext();
        // Spring would otherwise stop waiting for a container after a few seconds, and interrupt it.
        spring.registerBean("lifecycleProcessor", DefaultLifecycleProcessor.class, () -> {
            DefaultLifecycleProcessor processor = new DefaultLifecycleProcessor();
            processor.setTimeoutPerShutdownPhase(Duration.ofHours(1).toMillis());
            return processor;
        });
        containers.forEach(container -> spring.registerBean(
                container.getDestinationName(), AbstractMessageListenerContainer.class, () -> container));
        spring.refresh();
        toClose.push(spring);
        return spring;
    }

    /** A topic keeps nothing for a container that has not subscribed yet, or again. */
    private void sendUntilHeard(List<AbstractMessageListenerContainer> containers, String text, Set<String> heard) {
        sendOnce(containers, text);
        await().atMost(PATIENCE).untilAsserted(() -> {
            sendOnce(
                    containers.stream()
                            .filter(each -> each.isPubSubDomain() && !heard.contains(textFor(each, text)))
                            .toList(),
                    text);
            assertHeard(containers, text, heard);
        });
    }

    private static void awaitHeard(List<AbstractMessageListenerContainer> containers, String text, Set<String> heard) {
        await().atMost(PATIENCE).untilAsserted(() -> assertHeard(containers, text, heard));
    }

    private static void assertHeard(List<AbstractMessageListenerContainer> containers, String text, Set<String> heard) {
        assertThat(heard)
                .containsAll(
                        containers.stream().map(each -> textFor(each, text)).toList());
    }

    /** Sends past the proxy. */
    private void sendOnce(List<AbstractMessageListenerContainer> containers, String text) {
        try (var direct = new LannerConnectionFactory(ListeningManager.url(manager.port()) + "&autoCreate=true")) {
            JmsTemplate template = new JmsTemplate(direct);
            for (AbstractMessageListenerContainer container : containers) {
                template.setPubSubDomain(container.isPubSubDomain());
                template.convertAndSend(container.getDestinationName(), textFor(container, text));
            }
        }
    }

    private static String textFor(AbstractMessageListenerContainer container, String text) {
        return container.getDestinationName() + " " + text;
    }

    private static void roundTrip(JmsTemplate template, String text) {
        template.convertAndSend(text);
        assertThat(template.receiveAndConvert()).isEqualTo(text);
    }

    private static void reply(Session session) throws JMSException {
        session.createProducer(session.createQueue("replies")).send(session.createMessage());
    }

    private static boolean isWaitingIn(String method) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getState() == Thread.State.WAITING)
                .flatMap(thread -> List.of(thread.getValue()).stream())
                .anyMatch(frame -> frame.getClassName().startsWith("io.lanner.jms.")
                        && frame.getMethodName().equals(method));
    }

    private static CompletableFuture<Void> inThread(Runnable task) {
        return CompletableFuture.runAsync(task, started -> new Thread(started).start());
    }

    private void stopManager() {
        proxy.refuse();
        manager.close();
        proxy.cut();
    }

    private void startManager() {
        manager = new ListeningManager(directory);
        proxy.pointAt(manager.port());
    }

    private ConnectionFactory factory(Pool pool) {
        var lanner =
                new LannerConnectionFactory(ListeningManager.url(proxy.port()) + "&autoCreate=true&timeout=3600000");
        toClose.push(lanner);
        return switch (pool) {
            case NONE -> lanner;
            case CACHING -> {
                CachingConnectionFactory caching = new CachingConnectionFactory(lanner);
                toClose.push(caching::destroy);
                yield caching;
            }
            case POOLED -> {
                JmsPoolConnectionFactory pooled = new JmsPoolConnectionFactory();
                pooled.setConnectionFactory(lanner);
                toClose.push(pooled::stop);
                yield pooled;
            }
        };
    }
}
