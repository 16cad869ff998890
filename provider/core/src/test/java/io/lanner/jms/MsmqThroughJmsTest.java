package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.Share;
import io.lanner.api.Transaction;
import io.lanner.jms.message.LannerQueue;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.TemporaryQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MSMQ's behaviour for those who write only Jakarta Messaging, on the same queues that the other API sees. */
class MsmqThroughJmsTest extends JmsFixture {
    private QueueManager manager;

    @BeforeEach
    void connectTheOtherApi() {
        manager = Lanner.connect(deployment.url());
        withoutCuts(manager, () -> manager.create("orders"));
    }

    @AfterEach
    void closeTheOtherApi() {
        manager.close();
    }

    @Test
    void aFullQueueIsAResourceErrorAndItsNackIsCorrelated() throws JMSException {
        manager.update("orders", QueueProperties.NONE.withQuotaKb(1));
        Message message = session.createTextMessage("x".repeat(2000));
        message.setStringProperty("JMS_MSMQ_AdminQueue", "admin");

        assertThatThrownBy(() -> session.createProducer(queue).send(message))
                .isInstanceOfSatisfying(
                        ResourceAllocationException.class,
                        e -> assertThat(e.getErrorCode()).isEqualTo("MQ_ERROR_INSUFFICIENT_RESOURCES"));

        Message nack = session.createConsumer(session.createQueue("admin"), "JMS_MSMQ_Class = 0x8003")
                .receiveNoWait();
        assertThat(nack.getJMSCorrelationID()).isEqualTo(message.getJMSMessageID());
        assertThat(nack.getJMSReplyTo()).isEqualTo(queue);
        assertThat(text(nack)).hasSize(2000);
    }

    @Test
    void aTemporaryQueueCanTakeTheAcknowledgments() throws JMSException {
        TemporaryQueue admin = session.createTemporaryQueue();
        factory.createContext()
                .createProducer()
                .setProperty("JMS_MSMQ_AdminQueue", admin.getQueueName())
                .setProperty("JMS_MSMQ_Acknowledge", 3)
                .send(queue, "watched");
        drain();

        MessageConsumer consumer = session.createConsumer(admin);
        assertThat(List.of(
                        consumer.receiveNoWait().getIntProperty("JMS_MSMQ_Class"),
                        consumer.receiveNoWait().getIntProperty("JMS_MSMQ_Class")))
                .containsExactly(0x0002, 0x4000);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "4, 3", "8, 7", "9, 7"})
    void whatJmsSendsTheOtherApiReads(int jmsPriority, int msmqPriority) {
        factory.createContext()
                .createProducer()
                .setPriority(jmsPriority)
                .setProperty("JMS_MSMQ_Label", "label")
                .setProperty("JMS_MSMQ_AppSpecific", 7L)
                .setProperty("JMS_MSMQ_TimeToReachQueue", 5000L)
                .setProperty("JMS_MSMQ_Journal", 1)
                .setProperty("own", true)
                .setTimeToLive(60_000)
                .send(queue, Map.of("item", "hood"));

        io.lanner.api.Message message = manager.open("orders", Access.RECEIVE)
                .receive(Duration.ZERO)
                .orElseThrow()
                .message();

        assertThat(List.of(
                        message.priority(),
                        message.label(),
                        message.appSpecific(),
                        message.deadLetter(),
                        message.properties()))
                .containsExactly(msmqPriority, "label", 7L, true, Map.of("own", true));
        assertThat(message.body()).contains(Map.of("item", "hood"));
        assertThat(message.timeToReachQueue()).contains(Duration.ofSeconds(5));
        assertThat(message.timeToBeReceived()).contains(Duration.ofMinutes(1));
    }

    @Test
    void whatTheOtherApiSendsJmsReads() throws JMSException {
        String id = manager.open("orders", Access.SEND)
                .send(
                        io.lanner.api.Message.of("text").withLabel("label").withResponseQueue("replies"),
                        Transaction.SINGLE_MESSAGE);
        long lookupId = manager.open("orders", Access.PEEK)
                .peek(Duration.ZERO)
                .orElseThrow()
                .lookupId();

        Message message = session.createConsumer(queue).receiveNoWait();

        assertThat(List.of(message.getJMSMessageID(), text(message), message.getJMSPriority(), message.getJMSReplyTo()))
                .containsExactly(id, "text", 4, new LannerQueue("replies"));
        assertThat(message.getStringProperty("JMS_MSMQ_Label")).isEqualTo("label");
        assertThat(message.getLongProperty("JMS_MSMQ_LookupId")).isEqualTo(lookupId);
        assertThat(message.getBooleanProperty("JMS_MSMQ_FirstInTransaction")).isTrue();
    }

    @Test
    void journalsAndSeveralElementsAreDestinationNames() throws JMSException {
        manager.update("orders", QueueProperties.NONE.withJournal(true));

        session.createProducer(session.createQueue("orders,audit")).send(session.createTextMessage("twice"));

        for (String name : List.of("orders", "audit", ".\\private$\\orders;JOURNAL")) {
            assertThat(drain(session.createConsumer(session.createQueue(name))))
                    .as(name)
                    .containsExactly("twice");
        }
    }

    @Test
    void aHandleThatDeniesReceivingKeepsConsumersOut() throws JMSException {
        // A client that is cut off keeps no one out, since it may have been killed.
        holdCuts();
        manager.list();
        try (MessageQueue exclusive = manager.open("orders", Access.RECEIVE, Share.DENY_RECEIVE)) {
            assertThatThrownBy(() -> session.createConsumer(queue)).hasMessageContaining("DENY_RECEIVE");
        }
        session.createConsumer(queue);

        assertThatThrownBy(() -> manager.open("orders", Access.RECEIVE, Share.DENY_RECEIVE))
                .hasMessageContaining("open for receiving");
    }

    @ParameterizedTest
    @CsvSource({
        "JMS_MSMQ_Acknowledge, 4, MQ_ERROR_INSUFFICIENT_PROPERTIES",
        "JMS_MSMQ_Acknowledge, 16, MQ_ERROR_ILLEGAL_PROPERTY_VALUE",
        "JMS_MSMQ_Journal, yes, MQ_ERROR_ILLEGAL_PROPERTY_VALUE",
        "JMS_MSMQ_Adminqueue, admin, MQ_ERROR_PROPERTY_NOTALLOWED",
        "JMS_MSMQ_AdminQueue, a+b, MQ_ERROR_ILLEGAL_QUEUE_PATHNAME"
    })
    void aWrongPropertyRefusesTheSend(String name, String value, String code) throws JMSException {
        assertThatThrownBy(() -> factory.createContext()
                        .createProducer()
                        .setProperty(name, value)
                        .send(queue, "refused"))
                .isInstanceOfSatisfying(
                        JMSRuntimeException.class,
                        e -> assertThat(e.getErrorCode()).isEqualTo(code));
        assertThat(drain()).isEmpty();
    }
}
