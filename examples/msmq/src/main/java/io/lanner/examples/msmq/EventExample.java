package io.lanner.examples.msmq;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Starts a read, does something else, and then waits for it: MSMQ's event mechanism, as a future. */
public final class EventExample {
    private EventExample() {}

    public static void main(String[] args) {
        try (QueueManager manager = Lanner.connect("memory:event?autoCreate=true")) {
            MessageQueue orders = manager.open("orders", Access.RECEIVE);
            CompletableFuture<ReceivedMessage> event =
                    orders.readAsync(Read.receive().within(Duration.ofMinutes(1)));
            System.out.println("Signalled: " + event.isDone());

            manager.open("orders", Access.SEND).send(Message.of("a glove").withDelivery(Delivery.EXPRESS));

            ReceivedMessage message = event.join();
            System.out.println("Received " + message.text() + ", " + message.delivery());
        }
    }
}
