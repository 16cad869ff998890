package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A group stays with a consumer that has no way to say that it is done, except by asking for more. */
class GroupTest extends JmsFixture {
    @ParameterizedTest
    @ValueSource(ints = {Session.AUTO_ACKNOWLEDGE, Session.DUPS_OK_ACKNOWLEDGE})
    void receiveKeepsItUntilTheNextReceiveOrTheClose(int mode) throws JMSException {
        for (String text : List.of("a1", "a2", "a3", "b1")) {
            TextMessage message = session.createTextMessage(text);
            message.setStringProperty("JMSXGroupID", text.substring(0, 1));
            session.createProducer(queue).send(message);
        }
        MessageConsumer slow = connection.createSession(mode).createConsumer(queue);
        MessageConsumer quick = connection.createSession(mode).createConsumer(queue);

        assertThat(text(slow.receive(PATIENCE_MS))).isEqualTo("a1");
        assertThat(drain(quick)).containsExactly("b1");
        assertThat(text(slow.receive(PATIENCE_MS))).isEqualTo("a2");
        assertThat(drain(quick)).isEmpty();

        slow.close();
        assertThat(drain(quick)).containsExactly("a3");
    }
}
