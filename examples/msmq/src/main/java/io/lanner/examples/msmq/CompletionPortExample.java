package io.lanner.examples.msmq;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Completion;
import io.lanner.api.CompletionPort;
import io.lanner.api.Message;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Feeds one completion port from several queues, and drains it with a pool of threads. */
public final class CompletionPortExample {
    private static final List<String> REGIONS = List.of("north", "south", "west");
    private static final int THREADS = 2;

    private CompletionPortExample() {}

    public static void main(String[] args) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try (QueueManager manager = Lanner.connect("memory:port?autoCreate=true");
                CompletionPort port = manager.createCompletionPort()) {
            for (String region : REGIONS) {
                manager.open(region, Access.RECEIVE).read(Read.receive(), port, region);
            }
            CountDownLatch done = new CountDownLatch(REGIONS.size());
            for (int i = 0; i < THREADS; i++) {
                pool.execute(() -> drain(port, done));
            }

            // One name with several elements sends a copy to each.
            manager.open(String.join(",", REGIONS), Access.SEND).send(Message.of("new prices"));
            done.await();
        } finally {
            pool.shutdown();
        }
    }

    private static void drain(CompletionPort port, CountDownLatch done) {
        try {
            for (Optional<Completion> next = port.take(); next.isPresent(); next = port.take()) {
                System.out.println(
                        next.get().key() + " received " + next.get().get().text());
                done.countDown();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
