package io.lanner.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.spi.session.Scope;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applications in JVMs of their own, whose heaps really are too small. */
@Tag("slow")
class ApplicationHeapTest extends NetFixture {
    private static final int MIB = 1 << 20;

    /** The first is skipped as it arrives. The second arrives, but each of its characters decodes into two bytes. */
    @ParameterizedTest
    @ValueSource(ints = {50, 24})
    void aMessageThatAConsumerHasNoRoomForStaysUncountedAndLaterOnesPass(int mib) throws Exception {
        send(local, "\u20ac" + "x".repeat(mib * MIB)).join();
        send(local, "later").join();

        assertThat(run(64, "receive", url(NO_HEARTBEAT)))
                .satisfiesExactly(
                        first -> assertThat(first).contains("ResourceAllocation", "no room", "Raise the heap"),
                        second -> assertThat(second).isEqualTo("later"));

        assertThat(proxy.accepted()).isOne();
        restart();
        assertThat(receive(local, reader(local), Scope.NONE).orElseThrow().deliveryCount())
                .isOne();
    }

    @Test
    void aMessageThatAProducerHasNoRoomToEncodeIsRefused() throws Exception {
        assertThat(run(64, "send", url(NO_HEARTBEAT)))
                .singleElement()
                .asString()
                .contains("ResourceAllocation", "no room to encode");
    }

    @Test
    void embeddedThreadsTakeTurnsWithLargeMessages() throws Exception {
        assertThat(run(256, "embed", "embedded:" + directory.resolve("own"))).containsExactly("12 sent", "12 received");
    }

    private static List<String> run(int heapMib, String task, String url) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heapMib + "m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName(),
                        task,
                        url)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            return new String(process.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Prints a line for each outcome. */
    static final class Application {
        private Application() {}

        public static void main(String[] arguments) throws Exception {
            try (LannerConnectionFactory factory = new LannerConnectionFactory(
                            arguments[1] + (arguments[0].equals("embed") ? "?autoCreate=true" : ""));
                    JMSContext jms = factory.createContext()) {
                Queue orders = jms.createQueue("orders");
                switch (arguments[0]) {
                    case "receive" -> {
                        JMSConsumer consumer = jms.createConsumer(orders);
                        print(() -> consumer.receive(30_000).getJMSMessageID());
                        print(() -> consumer.receiveBody(String.class, 30_000));
                    }
                    case "send" -> print(() -> jms.createProducer().send(orders, "x".repeat(35 * MIB)));
                    default -> {
                        byte[] body = new byte[30 * MIB];
                        print(() -> inFourThreads(
                                        factory, own -> own.createProducer().send(orders, body)) + " sent");
                        print(() -> inFourThreads(factory, own -> receiveOne(own, orders)) + " received");
                    }
                }
            }
        }

        private static void receiveOne(JMSContext jms, Queue queue) {
            try (JMSConsumer consumer = jms.createConsumer(queue)) {
                Objects.requireNonNull(consumer.receiveBody(byte[].class, 10_000));
            }
        }

        private static int inFourThreads(LannerConnectionFactory factory, Consumer<JMSContext> step) throws Exception {
            Callable<Integer> thrice = () -> {
                try (JMSContext jms = factory.createContext()) {
                    for (int i = 0; i < 3; i++) {
                        step.accept(jms);
                    }
                    return 3;
                }
            };
            ExecutorService threads = Executors.newFixedThreadPool(4);
            try {
                int done = 0;
                for (Future<Integer> result : threads.invokeAll(Collections.nCopies(4, thrice))) {
                    done += result.get();
                }
                return done;
            } finally {
                threads.shutdown();
            }
        }

        private static void print(Callable<Object> step) {
            try {
                System.out.println(step.call());
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }
}
