package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code doctor} names a holder that has its share of memory, though it has a consumer and no quota. */
class DoctorMemoryTest {
    @TempDir
    Path data;

    private LannerConnectionFactory factory;
    private JMSContext jms;

    @BeforeEach
    void start() throws IOException {
        Files.writeString(data.resolve("lanner.properties"), "memoryLimit=1024");
        factory = new LannerConnectionFactory("embedded:" + data + "?autoCreate=true");
        jms = factory.createContext();
    }

    @AfterEach
    void stop() {
        jms.close();
        factory.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue", "subscription"})
    void itNamesAStalledConsumerOfExpressMessages(String kind) {
        Destination prices = kind.equals("queue") ? jms.createQueue("prices") : jms.createTopic("prices");
        JMSConsumer stalled = jms.createConsumer(prices);
        sendUntilRefused(jms.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT), prices);

        assertThat(findings()).contains("no more memory for " + kind + " 'prices");

        while (stalled.receiveNoWait() != null) {}
        assertThat(doctor().out()).doesNotContain("prices");
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 2_000_000})
    void itNamesASubscriberWhoseMessagesWaitInTheStore(int bytes) {
        Destination prices = jms.createTopic("prices");
        JMSConsumer stalled = jms.createConsumer(prices);
        IntStream.range(0, 12).forEach(i -> jms.createProducer().send(prices, new byte[bytes]));

        assertThat(findings()).containsPattern("subscription 'prices;.* wait in the store. It has 12 in all");

        while (stalled.receiveNoWait() != null) {}
        assertThat(doctor().out()).doesNotContain("prices");
    }

    @Test
    void itNamesTheConnectionOfAnOpenTransaction() {
        try (JMSContext bulk = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            bulk.setClientID("bulk");
            sendUntilRefused(bulk.createProducer(), bulk.createQueue("orders"));

            assertThat(findings()).contains("client id 'bulk'", "Commit more often");
        }
    }

    private static void sendUntilRefused(JMSProducer producer, Destination to) {
        assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> producer.send(to, new byte[10_000])))
                .hasMessageContaining("has its share");
    }

    private String findings() {
        Result result = doctor();
        assertThat(result.exitCode()).isOne();
        assertThat(result.out()).doesNotContain("Nothing is wrong");
        return result.out();
    }

    private Result doctor() {
        return Result.inThisJvm(data, "doctor");
    }
}
