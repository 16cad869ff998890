package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.message.LannerTopic;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import org.junit.jupiter.api.Test;

class TopicTest extends JmsFixture {
    private final Topic topic = new LannerTopic("prices");

    @Test
    void eachSubscriberGetsWhatIsPublishedWhileItListensAndItsSelectorWants() throws JMSException {
        publish("too early");
        MessageConsumer all = session.createConsumer(topic);
        MessageConsumer some = session.createConsumer(topic, "text LIKE 'b%'");

        publish("a", "b");

        assertThat(drain(all)).containsExactly("a", "b");
        assertThat(drain(some)).containsExactly("b");
        assertThat(drain(session.createConsumer(session.createQueue("prices")))).isEmpty();
    }

    @Test
    void noLocalLeavesOutTheConnectionsOwnMessages() throws JMSException {
        MessageConsumer consumer = session.createConsumer(topic, null, true);

        publish("own");
        factory.createContext().createProducer().send(topic, "someone else's");

        assertThat(drain(consumer)).containsExactly("someone else's");
    }

    @Test
    void aDurableSubscriptionCollectsAcrossRestartsUntilItIsUnsubscribed() throws JMSException {
        try (JMSContext context = identified()) {
            context.createDurableConsumer(topic, "audit", "text <> 'no'", true);
        }
        restart();
        try (JMSContext sameClientId = identified()) {
            sameClientId.createProducer().setProperty("text", "own").send(topic, "own");
        }
        publish("yes", "no");
        restart();

        try (JMSContext context = identified()) {
            JMSConsumer consumer = context.createDurableConsumer(topic, "audit", "text <> 'no'", true);
            assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("yes");
            assertThat(consumer.receiveNoWait()).isNull();
            assertThatThrownBy(() -> context.unsubscribe("audit")).hasMessageContaining("Close the consumers");
            consumer.close();
            context.unsubscribe("audit");
            assertThatThrownBy(() -> context.unsubscribe("audit"))
                    .isInstanceOf(InvalidDestinationRuntimeException.class);
        }
    }

    @Test
    void changingAnIdleDurableSubscriptionStartsItAfresh() throws JMSException {
        session.createSharedDurableConsumer(topic, "audit").close();
        publish("dropped with the old one");

        MessageConsumer changed = session.createSharedDurableConsumer(topic, "audit", "TRUE");
        publish("new");

        assertThat(drain(changed)).containsExactly("new");
        assertThatThrownBy(() -> session.createSharedDurableConsumer(topic, "audit"))
                .hasMessageContaining("another topic or selector");
    }

    @Test
    void consumersOfASharedSubscriptionDivideItsMessagesAndItEndsWithTheLast() throws JMSException {
        MessageConsumer first = session.createSharedConsumer(topic, "workers");
        MessageConsumer second = connection.createSession().createSharedConsumer(topic, "workers");
        publish("1", "2", "3");

        assertThat(text(first.receiveNoWait())).isEqualTo("1");
        first.close();
        assertThat(text(second.receiveNoWait())).isEqualTo("2");
        second.close();
        assertThat(drain(session.createSharedConsumer(topic, "workers"))).isEmpty();
    }

    @Test
    void anUnsharedDurableSubscriptionHasOneClientAndOneConsumer() {
        assertThatThrownBy(() -> session.createDurableConsumer(topic, "audit"))
                .hasMessageContaining("needs a client id");
        try (JMSContext context = identified()) {
            context.createDurableConsumer(topic, "audit");

            assertThatThrownBy(this::identified).isInstanceOf(InvalidClientIDRuntimeException.class);
            assertThatThrownBy(() -> context.createDurableConsumer(topic, "audit"))
                    .hasMessageContaining("already has a consumer");
            assertThatThrownBy(() -> context.createSharedDurableConsumer(topic, "audit"))
                    .hasMessageContaining("is unshared");
        }
    }

    @Test
    void aTemporaryTopicBelongsToItsConnection() throws JMSException {
        TemporaryTopic temporary = session.createTemporaryTopic();
        MessageConsumer consumer = session.createConsumer(temporary);
        JMSContext other = factory.createContext();

        other.createProducer().send(temporary, "reply");

        assertThat(drain(consumer)).containsExactly("reply");
        assertThatThrownBy(() -> other.createConsumer(temporary))
                .isInstanceOf(InvalidDestinationRuntimeException.class);
        assertThatThrownBy(temporary::delete).hasMessageContaining("Close the consumers");
        consumer.close();
        temporary.delete();
        assertThatThrownBy(() -> other.createProducer().send(temporary, "late"))
                .isInstanceOf(InvalidDestinationRuntimeException.class);
    }

    private JMSContext identified() {
        JMSContext context = factory.createContext();
        context.setClientID("client");
        return context;
    }

    private void publish(String... texts) throws JMSException {
        for (String text : texts) {
            Message message = session.createTextMessage(text);
            message.setStringProperty("text", text);
            session.createProducer(topic).send(message);
        }
    }
}
