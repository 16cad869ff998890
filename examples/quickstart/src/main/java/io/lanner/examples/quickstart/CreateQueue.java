package io.lanner.examples.quickstart;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.ReceivedMessage;
import java.time.Duration;
import java.util.Optional;

/** Creates a queue with a quota and a journal, sends to it in a transaction, and receives from it. */
public final class CreateQueue {
    private CreateQueue() {}

    public static void main(String[] args) {
        try (QueueManager manager = Lanner.connect("embedded:data")) {
            manager.create("orders", QueueProperties.NONE.withQuotaKb(1024).withJournal(true));
            try (InternalTransaction transaction = manager.beginTransaction()) {
                manager.open("orders", Access.SEND).send(Message.of("a hood").withLabel("urgent"), transaction);
                transaction.commit();
            }
            Optional<ReceivedMessage> order =
                    manager.open("orders", Access.RECEIVE).receive(Duration.ofSeconds(5));
            System.out.println(order.orElseThrow().text());
        }
    }
}
