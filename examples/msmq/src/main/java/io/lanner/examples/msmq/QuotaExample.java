package io.lanner.examples.msmq;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Acknowledge;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.ReceivedMessage;
import java.time.Duration;

/** Fills a queue to its quota, reads the negative acknowledgment, makes room and sends again. */
public final class QuotaExample {
    private QuotaExample() {}

    public static void main(String[] args) {
        try (QueueManager manager = Lanner.connect("memory:quota")) {
            manager.create("orders", QueueProperties.NONE.withQuotaKb(2));
            manager.create("admin");
            MessageQueue sender = manager.open("orders", Access.SEND);
            Message order = Message.of(new byte[1500]).withAdminQueue("admin", Acknowledge.NACK_REACH_QUEUE);

            sender.send(order.withLabel("first"));
            try {
                sender.send(order.withLabel("second"));
            } catch (MessageQueueException full) {
                System.out.println(full.errorCode());
            }
            ReceivedMessage nack =
                    manager.open("admin", Access.RECEIVE).receive(Duration.ZERO).orElseThrow();
            System.out.println(nack.messageClass() + " for " + nack.message().label());

            manager.open("orders", Access.RECEIVE).receive(Duration.ZERO);
            sender.send(order.withLabel("second"));
            System.out.println("The queue holds " + sender.refresh().messages());
        }
    }
}
