package io.lanner.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.QueueManager;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A correlation id of bytes, where it is passed on as text. */
class BinaryCorrelationTest extends JmsFixture {
    /** Not UTF-8, UTF-8 that has the replacement character, and the text that stands for the first. */
    private static final List<byte[]> IDS = Stream.concat(
                    Stream.of("0a0b80", "0a0b81", "c080", "eda080", "0a0befbfbd", "00", "")
                            .map(HexFormat.of()::parseHex),
                    Stream.of("ID:BINARY:0a0b80", "ID:BINARY:", "ID:BINARY:8", "größe")
                            .map(id -> id.getBytes(UTF_8)))
            .toList();

    @Test
    void aReplyThatCopiesTheTextHasTheBytes() throws JMSException {
        MessageConsumer consumer = session.createConsumer(queue);
        for (byte[] id : IDS) {
            request(id);
            Message reply = session.createMessage();
            reply.setJMSCorrelationID(consumer.receive(PATIENCE_MS).getJMSCorrelationID());
            session.createProducer(queue).send(reply);

            assertThat(consumer.receive(PATIENCE_MS).getJMSCorrelationIDAsBytes())
                    .isEqualTo(id);
        }
    }

    @Test
    void soHasOneFromTheMsmqStyleApi() throws JMSException {
        try (QueueManager manager = Lanner.connect(deployment.url());
                MessageConsumer replies = session.createConsumer(session.createQueue("replies"))) {
            for (byte[] id : IDS) {
                request(id);
                String text = manager.open("orders", Access.RECEIVE)
                        .receive(Duration.ofMillis(PATIENCE_MS))
                        .flatMap(received -> received.message().correlationId())
                        .orElseThrow();
                manager.open("replies", Access.SEND)
                        .send(io.lanner.api.Message.of("reply").withCorrelationId(text));

                assertThat(replies.receive(PATIENCE_MS).getJMSCorrelationIDAsBytes())
                        .isEqualTo(id);
            }
        }
    }

    @Test
    void aSelectorTellsThemApart() throws JMSException {
        List<String> texts = new ArrayList<>();
        for (byte[] id : IDS) {
            texts.add(request(id).getJMSCorrelationID());
        }
        assertThat(texts).contains("ID:BINARY:0a0b81", "größe");

        for (int i = IDS.size() - 1; i >= 0; i--) {
            try (MessageConsumer consumer =
                    session.createConsumer(queue, "JMSCorrelationID = '" + texts.get(i) + "'")) {
                assertThat(consumer.receive(PATIENCE_MS).getJMSCorrelationIDAsBytes())
                        .isEqualTo(IDS.get(i));
            }
        }
    }

    private Message request(byte[] id) throws JMSException {
        Message request = session.createMessage();
        request.setJMSCorrelationIDAsBytes(id);
        session.createProducer(queue).send(request);
        return request;
    }
}
