package io.lanner.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.it.app.AdministeredBean;
import io.lanner.it.app.DefinedBean;
import io.lanner.it.app.ResultBean;
import io.lanner.it.app.Sender;
import io.lanner.it.app.Sightings;
import io.lanner.it.server.OnSharedServer;
import jakarta.inject.Inject;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Sending and receiving from an application's own threads. */
@OnSharedServer
@ExtendWith(ArquillianExtension.class)
class OutboundIT {
    @Inject
    private Sender sender;

    @Deployment
    static WebArchive application() {
        return Wars.seeingTheAdapter("outbound", ResultBean.class, AdministeredBean.class, DefinedBean.class);
    }

    @Test
    void aSendIsDeliveredOnlyOnceItsTransactionCommits() throws Exception {
        sender.commit(() -> {
            sender.send("parked", "committed");
            assertEquals(List.of(), sender.drain("parked"));
        });

        assertEquals(List.of("committed"), sender.drain("parked"));
    }

    @Test
    void aCommittedSendReachesABeanAndARolledBackOneDoesNot() throws Exception {
        sender.rollBack(() -> sender.send("results", "rolled back"));
        sender.commit(() -> sender.send("results", "kept"));

        assertEquals(1, Sightings.next("kept").deliveryCount());
        assertEquals(0, Sightings.unread("rolled back"));
    }

    @Test
    void aSendInATransactionIsForcedToRecoverable() throws Exception {
        sender.commit(() -> sender.send("results", "forced", DeliveryMode.NON_PERSISTENT, Map.of()));

        assertEquals(DeliveryMode.PERSISTENT, Sightings.next("forced").deliveryMode());
    }

    @Test
    void outsideATransactionANonPersistentMessageIsExpress() throws Exception {
        sender.send("results", "express", DeliveryMode.NON_PERSISTENT, Map.of());

        assertEquals(DeliveryMode.NON_PERSISTENT, Sightings.next("express").deliveryMode());
    }

    @Test
    void aReceiveIsUndoneWithItsTransaction() throws Exception {
        sender.send("parked", "received twice");

        sender.rollBack(() -> assertEquals(List.of("received twice"), sender.drain("parked")));
        sender.commit(() -> assertEquals(List.of("received twice"), sender.drain("parked")));

        assertEquals(List.of(), sender.drain("parked"));
    }

    @Test
    void oneClassicSessionJoinsEachTransactionInTurn() throws Exception {
        try (Connection connection = Sender.factory().createConnection()) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue("parked"));

            sender.commit(() -> producer.send(session.createTextMessage("first")));
            sender.rollBack(() -> producer.send(session.createTextMessage("second")));
            producer.send(session.createTextMessage("third"));
        }

        assertEquals(List.of("first", "third"), sender.drain("parked"));
    }

    @Test
    void outsideJtaASessionMayHaveALocalTransaction() throws Exception {
        try (Connection connection = Sender.factory().createConnection()) {
            Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
            MessageProducer producer = session.createProducer(session.createQueue("parked"));
            producer.send(session.createTextMessage("undone"));
            session.rollback();
            producer.send(session.createTextMessage("local"));
            session.commit();
        }

        assertEquals(List.of("local"), sender.drain("parked"));
    }

    @Test
    void aSendToAnUnknownQueueNamesIt() {
        InvalidDestinationRuntimeException refusal =
                assertThrows(InvalidDestinationRuntimeException.class, () -> sender.send("no-such-queue", "lost?"));

        assertTrue(refusal.getMessage().contains("no-such-queue"), refusal.getMessage());
        assertEquals("MQ_ERROR_QUEUE_NOT_FOUND", refusal.getErrorCode());
    }

    @Test
    void anAdministeredQueueCarriesMessagesToItsBean() throws Exception {
        Queue invoices = Sender.lookUp(AdministeredBean.JNDI_NAME, Queue.class);
        try (JMSContext jms = Sender.factory().createContext()) {
            jms.createProducer().send(invoices, "an invoice");
        }

        assertEquals("invoices", invoices.getQueueName());
        assertEquals("invoices", Sightings.next("an invoice").queue());
    }

    @Test
    void sessionsOfAnAbortedTransactionFailAndDoNotDrainThePool() throws Exception {
        int moreThanThePool = 1010;
        for (int attempt = 0; attempt < moreThanThePool; attempt++) {
            sender.rollBack(() -> {
                sender.transaction().setRollbackOnly();
                try (Connection connection = Sender.factory().createConnection()) {
                    assertThrows(JMSException.class, connection::createSession);
                }
            });
        }

        sender.commit(() -> sender.send("parked", "healthy"));
        assertEquals(List.of("healthy"), sender.drain("parked"));
    }

    @Test
    void insideJtaASessionIgnoresItsArguments() throws Exception {
        sender.commit(() -> {
            try (Connection connection = Sender.factory().createConnection()) {
                Session session = connection.createSession(true, 4711);
                session.createProducer(session.createQueue("parked")).send(session.createTextMessage("with JTA"));
                assertThrows(jakarta.jms.IllegalStateException.class, session::commit);
            }
        });

        assertEquals(List.of("with JTA"), sender.drain("parked"));
    }

    @Test
    void definedFactoriesAndDestinationsWork() throws Exception {
        ConnectionFactory factory = Sender.lookUp(DefinedBean.FACTORY, ConnectionFactory.class);
        Topic topic = Sender.lookUp(DefinedBean.TOPIC, Topic.class);

        sender.rollBack(() -> publish(factory, topic, "defined and undone"));
        sender.commit(() -> publish(factory, topic, "defined"));

        assertEquals("news", Sightings.next("defined").queue());
        assertEquals(0, Sightings.unread("defined and undone"));
        assertEquals("news", topic.getTopicName());
        try (QueueConnection connection = Sender.lookUp(DefinedBean.QUEUE_FACTORY, QueueConnectionFactory.class)
                .createQueueConnection()) {
            assertEquals("reader", connection.getClientID());
        }
    }

    private static void publish(ConnectionFactory factory, Topic topic, String text) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(topic, text);
        }
    }
}
