package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanner.testing.Deployment;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AsyncSendTest extends JmsFixture {
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    @Test
    void listenersAreCalledInOrderOnAnotherThreadBeforeCloseReturns() throws JMSException {
        Thread sender = Thread.currentThread();
        MessageProducer producer = session.createProducer(queue);
        List<String> texts =
                IntStream.range(0, 3000).mapToObj(i -> i + " ".repeat(5000)).toList();
        for (int i = 0; i < texts.size(); i++) {
            int mode = i % 3 == 0 ? DeliveryMode.NON_PERSISTENT : DeliveryMode.PERSISTENT;
            producer.send(
                    session.createTextMessage(texts.get(i)),
                    mode,
                    4,
                    0,
                    onCompletion(message -> events.add(
                            Thread.currentThread().equals(sender) ? "on the sender's thread" : text(message))));
        }

        producer.close();

        assertThat(List.copyOf(events)).isEqualTo(texts);
        restart();
        assertThat(drain()).hasSize(2000);
    }

    @Test
    void aListenerCannotCloseOrCommitWhatWaitsForIt() throws Exception {
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        MessageProducer producer = transacted.createProducer(queue);
        List<AutoCloseable> calls = List.of(producer, transacted, connection, transacted::commit, transacted::rollback);
        holdCuts();

        producer.send(
                session.createTextMessage("kept"),
                onCompletion(
                        message -> calls.forEach(call -> events.add(String.valueOf(catchThrowable(call::close))))));
        transacted.commit();
        resumeCuts();

        assertThat(events).hasSize(calls.size()).allMatch(outcome -> outcome.contains("would wait for itself"));
        assertThat(drain()).containsExactly("kept");
    }

    /** A remote manager's refusal comes after the call has returned, and goes to the listener. */
    @Test
    @Tag(Deployment.EMBEDDED_ONLY)
    void aRefusalIsThrownAndCallsNoListener() throws JMSException {
        MessageProducer producer = session.createProducer(null);
        Queue deadLetters = session.createQueue("SYSTEM$;DEADLETTER");

        assertThatThrownBy(() -> producer.send(
                        deadLetters, session.createMessage(), onCompletion(message -> events.add("called"))))
                .isInstanceOf(InvalidDestinationException.class);
        producer.close();

        assertThat(events).isEmpty();
    }

    private CompletionListener onCompletion(Consumer<Message> action) {
        return new CompletionListener() {
            @Override
            public void onCompletion(Message message) {
                action.accept(message);
            }

            @Override
            public void onException(Message message, Exception exception) {
                events.add(exception.toString());
            }
        };
    }
}
