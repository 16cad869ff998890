package io.lanner.it.benchmark.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LeadTest {
    private final Lead lead = new Lead();
    private final AtomicLong sent = new AtomicLong();

    @Test
    void aSenderWaitsAtTheLimitUntilTheReceiverCatchesUp() throws InterruptedException {
        Thread sender = new Thread(() -> send(Lead.LIMIT + 1000));
        sender.setDaemon(true);
        sender.start();
        await().until(() -> sender.getState() == Thread.State.WAITING);
        assertThat(sent).hasValue(20_000);

        LongStream.rangeClosed(1, 1000).forEach(lead::afterReceive);
        sender.join();

        assertThat(sent).hasValue(21_000);
    }

    private void send(int messages) {
        while (sent.get() < messages) {
            lead.beforeSend(sent.get());
            sent.incrementAndGet();
        }
    }
}
