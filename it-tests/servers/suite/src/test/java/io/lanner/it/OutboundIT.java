package io.lanner.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.it.app.AdministeredBean;
import io.lanner.it.app.ResultBean;
import io.lanner.it.app.Sender;
import io.lanner.it.app.Sightings;
import jakarta.inject.Inject;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import java.util.Map;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Sending and receiving from an application's own threads. */
@ExtendWith(ArquillianExtension.class)
class OutboundIT {
    @Inject
    private Sender sender;

    @Deployment
    static WebArchive application() {
        return Wars.seeingTheAdapter("outbound", ResultBean.class, AdministeredBean.class);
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
}
