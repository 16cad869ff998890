package io.lanner.it;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.api.Access;
import io.lanner.api.Completion;
import io.lanner.api.CompletionPort;
import io.lanner.api.Delivery;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueEvents;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import io.lanner.api.Transaction;
import io.lanner.it.app.AdminQueueBean;
import io.lanner.it.app.Queues;
import io.lanner.it.app.Sender;
import io.lanner.it.app.Sightings;
import io.lanner.it.server.OnSharedServer;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** MSMQ's semantics inside a server, through both APIs. */
@OnSharedServer
@ExtendWith(ArquillianExtension.class)
class MsmqIT {
    private static final Read RECEIVE = Read.receive().within(Duration.ofSeconds(60));

    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    @Inject
    private Sender sender;

    @Inject
    private Queues queues;

    @Deployment
    static WebArchive application() {
        return Wars.seeingTheAdapter("msmq", AdminQueueBean.class, Queues.class);
    }

    @Test
    void aBeanOnTheAdministrationQueueHearsOfAFullQueueThoughTheSenderRollsBack() throws Exception {
        Queue small = Sender.lookUp(AdminQueueBean.SMALL_QUEUE, Queue.class);
        String filler = "x".repeat(1200);
        try (JMSContext jms = Sender.factory().createContext()) {
            JMSProducer producer = jms.createProducer().setProperty("JMS_MSMQ_AdminQueue", "admin");
            producer.send(small, "fits" + filler);

            sender.rollBack(() -> assertThrows(
                    ResourceAllocationRuntimeException.class, () -> producer.send(small, "too much" + filler)));
        }

        assertEquals(0x8003, Sightings.next("too much" + filler).properties().get("JMS_MSMQ_Class"));
        assertEquals(List.of("fits" + filler), sender.drain("small"));
    }

    @Test
    void theApiJoinsTheJtaTransaction() throws Exception {
        try (QueueManager manager = queues.open()) {
            MessageQueue out = manager.open("parked", Access.SEND);
            MessageQueue in = manager.open("parked", Access.RECEIVE);

            sender.rollBack(() -> {
                out.send(Message.of("undone"));
                out.send(Message.of("outside"), Transaction.NONE);
            });
            sender.commit(() -> out.send(Message.of("forced").withDelivery(Delivery.EXPRESS)));
            sender.rollBack(
                    () -> assertEquals("outside", in.read(RECEIVE).orElseThrow().text()));
            sender.commit(() -> assertEquals(
                    1, in.readAsync(RECEIVE.in(Transaction.CURRENT)).get().abortCount()));

            assertEquals(
                    Delivery.RECOVERABLE, in.peek(Duration.ZERO).orElseThrow().delivery());
            assertEquals(List.of("forced"), sender.drain("parked"));
        }
    }

    @Test
    void aCallbackRunsOnAThreadOfTheContainersAndSeesTheApplication() throws Exception {
        try (QueueManager manager = queues.open()) {
            manager.open("parked", Access.RECEIVE).read(RECEIVE, completion -> record(completion.get()));

            assertArrives();
        }
    }

    @Test
    void soDoesAFuturesStage() throws Exception {
        try (QueueManager manager = queues.open()) {
            var unused =
                    manager.open("parked", Access.RECEIVE).readAsync(RECEIVE).thenAccept(this::record);

            assertArrives();
        }
    }

    @Test
    void soDoTheEvents() throws Exception {
        try (QueueManager manager = queues.open()) {
            manager.open("parked", Access.RECEIVE).enableNotification(RECEIVE, new QueueEvents() {
                @Override
                public void arrived(MessageQueue queue, ReceivedMessage message) {
                    record(message);
                    queue.enableNotification(Read.peek().within(Duration.ofMillis(1)), this);
                }

                @Override
                public void arrivedError(MessageQueue queue, MessageQueueException error) {
                    events.add(error.errorCode().name());
                }
            });

            assertArrives();
            assertEquals("MQ_ERROR_IO_TIMEOUT", events.poll(60, SECONDS));
        }
    }

    @Test
    void aCompletionPortIsDrainedByTheContainersExecutor() throws Exception {
        ExecutorService managed = Sender.lookUp("java:comp/DefaultManagedExecutorService", ExecutorService.class);
        try (QueueManager manager = queues.open();
                CompletionPort port = manager.createCompletionPort()) {
            manager.open("parked", Access.RECEIVE).read(RECEIVE, port, "key");
            Future<Completion> taken = managed.submit(() -> port.take().orElseThrow());

            sender.send("parked", "for the port");

            assertEquals("for the port", taken.get(60, SECONDS).get().text());
        }
    }

    private void record(ReceivedMessage message) {
        Thread thread = Thread.currentThread();
        boolean seesTheApplication =
                thread.getContextClassLoader().getResource("io/lanner/it/app/Queues.class") != null;
        events.add(message.text() + ", sees the application: " + seesTheApplication);
        events.add(thread.getName());
    }

    private void assertArrives() throws InterruptedException {
        sender.send("parked", "asynchronous");

        assertEquals("asynchronous, sees the application: true", events.poll(60, SECONDS));
        String thread = events.poll(60, SECONDS);
        // The names of WildFly's and Payara's WorkManager threads.
        assertTrue(
                thread.startsWith("default-threads")
                        || thread.startsWith("orb-thread-pool")
                        || thread.contains("thread-pool-1"),
                thread);
    }
}
