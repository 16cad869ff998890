package io.lanner.jms.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.trust.ClassPatterns;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Reads the body of an object message as version 1 of the store has it, when the destinations' classes were in other
 * packages. It is a list of a queue, a topic, a temporary one of each, and an array of queues.
 */
@Tag("embedded")
class StoredDestinationsTest {
    @Test
    void destinationsAreReadUnderTheNamesThatTheirClassesHad() throws Exception {
        List<?> read = read("io.lanner.**");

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

    private static List<?> read(String patterns) throws IOException, JMSException {
        TrustedClasses trusted = TrustedClasses.DEFAULT.with(ClassPatterns.parse("It", patterns));
        try (InputStream stored = StoredDestinationsTest.class.getResourceAsStream("/format-1-destinations.ser")) {
            return (List<?>) new LannerObjectMessage(stored.readAllBytes(), trusted).getObject();
        }
    }
}
