package io.lanner.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** A message's timers start when it goes to its manager. */
class SendTimeTest extends ApiFixture {
    @Test
    void aMessageIsStampedAfterTheWaitForItsTransaction() throws InterruptedException {
        long releasedMs;
        try (InternalTransaction transaction = manager.beginTransaction()) {
            Thread sending = new Thread(() -> sender.send(Message.of("waited"), transaction));
            synchronized (transaction) {
                sending.start();
                while (sending.isAlive() && sending.getState() != Thread.State.BLOCKED) {
                    Thread.onSpinWait();
                }
                releasedMs = System.currentTimeMillis() + 2;
                while (System.currentTimeMillis() < releasedMs) {
                    Thread.onSpinWait();
                }
            }
            sending.join();
            transaction.commit();
        }

        assertThat(drain("orders").get(0).sent()).isAfterOrEqualTo(Instant.ofEpochMilli(releasedMs));
    }
}
