package io.lanner.examples.msmq;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Completion;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Reads with a callback, which registers itself again because each registration is for one read. */
public final class CallbackExample {
    private static final Read NEXT = Read.receive().within(Duration.ofSeconds(1));

    private CallbackExample() {}

    public static void main(String[] args) throws InterruptedException {
        try (QueueManager manager = Lanner.connect("memory:callback?autoCreate=true")) {
            MessageQueue sender = manager.open("orders", Access.SEND);
            sender.send(Message.of("a glove"));
            sender.send(Message.of("a hood"));

            CountDownLatch idle = new CountDownLatch(1);
            manager.open("orders", Access.RECEIVE).read(NEXT, completion -> onRead(completion, idle));
            idle.await();
        }
    }

    private static void onRead(Completion completion, CountDownLatch idle) {
        completion.message().ifPresent(message -> {
            System.out.println("Received " + message.text());
            completion.queue().read(NEXT, next -> onRead(next, idle));
        });
        completion.error().ifPresent(error -> {
            System.out.println(error.errorCode());
            idle.countDown();
        });
    }
}
