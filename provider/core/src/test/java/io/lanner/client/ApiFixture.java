package io.lanner.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import io.lanner.testing.Deployment;
import io.lanner.testing.Queues;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A queue manager on a fresh directory, with one queue that is open both ways. */
abstract class ApiFixture {
    /** How long a test waits for something that is going to happen. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path directory;

    Deployment deployment;
    QueueManager manager;
    MessageQueue sender;
    MessageQueue orders;

    @BeforeEach
    void connect() {
        deployment = new Deployment(directory);
        manager = Lanner.connect(url());
        if (!manager.exists("orders")) {
            manager.create("orders");
            manager.create("admin");
        }
        sender = manager.open("orders", Access.SEND);
        orders = manager.open("orders", Access.RECEIVE);
    }

    @AfterEach
    void disconnect() {
        manager.close();
        deployment.close();
    }

    String url() {
        return deployment.url();
    }

    void restart() {
        disconnect();
        connect();
    }

    void send(String... texts) {
        for (String text : texts) {
            sender.send(Message.of(text));
        }
    }

    List<ReceivedMessage> drain(String name) {
        return Queues.drain(manager, name);
    }

    List<String> drainTexts(String name) {
        return drain(name).stream().map(ReceivedMessage::text).toList();
    }

    List<MessageClass> drainClasses(String name) {
        return drain(name).stream().map(ReceivedMessage::messageClass).toList();
    }

    /** Returns the text that a read finds without waiting, or null. */
    String now(Read read) {
        return orders.read(read.within(Duration.ZERO))
                .map(ReceivedMessage::text)
                .orElse(null);
    }

    void abortNext() {
        try (InternalTransaction transaction = manager.beginTransaction()) {
            assertThat(orders.read(Read.receive().in(transaction).within(PATIENCE)))
                    .isPresent();
        }
    }

    static void assertFails(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        MessageQueueException.class,
                        e -> assertThat(e.errorCode()).as(e.getMessage()).isEqualTo(code));
    }
}
