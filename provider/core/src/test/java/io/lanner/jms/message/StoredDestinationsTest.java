package io.lanner.jms.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.spi.message.Address;
import io.lanner.trust.ClassPatterns;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reads the body of an object message as version 1 of the store has it, when the destinations' classes were in other
 * packages. It is a list of a queue, a topic, a temporary one of each, and an array of queues.
 */
@Tag("embedded")
class StoredDestinationsTest {
    private static final String FORMER_PACKAGES = "io.lanner.jms.*;io.lanner.spi.*";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "io.lanner.**",
                "io.lanner.jms.message.*;io.lanner.spi.message.*",
                FORMER_PACKAGES,
                "io.lanner.jms.Lanner*; io.lanner.spi.Address; io.lanner.spi.Address$Kind; maxdepth=20",
                "io.lanner.jms.*;io.lanner.spi.*;!io.lanner.**",
                "!io.lanner.*;!io.lanner.jms.Lanner;!other/io.lanner.jms.*;io.lanner.**"
            })
    void destinationsAreReadUnderTheNamesThatTheirClassesHad(String patterns) throws Exception {
        List<?> read = read(patterns);

        assertThat(read.get(0)).isEqualTo(new LannerQueue("orders"));
        assertThat(read.get(1)).isEqualTo(new LannerTopic("prices"));
        assertThat(((TemporaryQueue) read.get(2)).getQueueName())
                .isEqualTo("temporary-320d1253-4093-4f17-9a30-d99bafcce264");
        assertThat(((TemporaryTopic) read.get(3)).getTopicName())
                .isEqualTo("temporary-20dc21b5-deb1-47e2-9c74-ad94a531526c");
        assertThat((LannerQueue[]) read.get(4)).containsExactly(new LannerQueue("replies"));
    }

    @Test
    void theyMustStillBeTrustedAndTheRefusalGivesTheNameToTrust() {
        assertThatThrownBy(() -> read("com.example.**"))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining("trustedClasses=" + LannerQueue.class.getName());
    }

    @ParameterizedTest
    @ValueSource(strings = {"io.lanner.jms.LannerTopic", "io.lanner.jms.LannerT*", "io.lanner.spi.*"})
    void aRefusalByAFormerNameHolds(String refused) {
        assertThatThrownBy(() -> read("!" + refused + ";io.lanner.**"))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining("refuses the class io.lanner.");
    }

    @Test
    void aFormerPackageCoversOnlyWhatWasInIt() {
        assertThatThrownBy(() -> read("io.lanner.jms.*"))
                .hasMessageContaining("trustedClasses=" + Address.class.getName());
    }

    @Test
    void aUrlThatNamesTheFormerPackagesReadsStoredAndNewMessages() throws Exception {
        try (var factory =
                        new LannerConnectionFactory("memory:moved?autoCreate=true&trustedClasses=" + FORMER_PACKAGES);
                JMSContext context = factory.createContext()) {
            LannerQueue orders = new LannerQueue("orders");
            context.createProducer()
                    .send(orders, new LannerObjectMessage(stored(), TrustedClasses.DEFAULT))
                    .send(orders, context.createObjectMessage(orders));
            JMSConsumer consumer = context.createConsumer(orders);

            List<?> stored = consumer.receiveBodyNoWait(List.class);
            assertThat(stored).hasSize(5).first().isEqualTo(orders);
            assertThat(consumer.receiveBodyNoWait(LannerQueue.class)).isEqualTo(orders);
        }
    }

    private static List<?> read(String patterns) throws IOException, JMSException {
        TrustedClasses trusted = TrustedClasses.DEFAULT.with(ClassPatterns.parse("It", patterns));
        return (List<?>) new LannerObjectMessage(stored(), trusted).getObject();
    }

    private static byte[] stored() throws IOException {
        try (InputStream stored = StoredDestinationsTest.class.getResourceAsStream("/format-1-destinations.ser")) {
            return stored.readAllBytes();
        }
    }
}
