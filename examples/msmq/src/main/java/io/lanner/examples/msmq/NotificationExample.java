package io.lanner.examples.msmq;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Cursor;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueEvents;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Walks a queue with a cursor and the {@code Arrived} event, until {@code ArrivedError} reports a timeout. */
public final class NotificationExample implements QueueEvents {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    private final CountDownLatch done = new CountDownLatch(1);
    private final Cursor cursor;

    private NotificationExample(Cursor cursor) {
        this.cursor = cursor;
    }

    public static void main(String[] args) throws InterruptedException {
        try (QueueManager manager = Lanner.connect("memory:notification?autoCreate=true")) {
            MessageQueue sender = manager.open("orders", Access.SEND);
            sender.send(Message.empty().withLabel("ordinary"));
            sender.send(Message.empty().withLabel("urgent").withPriority(Message.MAX_PRIORITY));

            MessageQueue orders = manager.open("orders", Access.PEEK);
            NotificationExample events = new NotificationExample(orders.createCursor());
            orders.enableNotification(Read.peek().at(events.cursor).within(TIMEOUT), events);
            events.done.await();
        }
    }

    @Override
    public void arrived(MessageQueue queue, ReceivedMessage message) {
        System.out.println("Arrived: " + message.message().label());
        queue.enableNotification(Read.peekNext(cursor).within(TIMEOUT), this);
    }

    @Override
    public void arrivedError(MessageQueue queue, MessageQueueException error) {
        System.out.println("ArrivedError: " + error.errorCode());
        done.countDown();
    }
}
