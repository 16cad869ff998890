package io.lanner.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.spi.session.Credentials;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What requests that wait for a password's check leave to others. */
class LoginThreadsTest {
    private static final Credentials ADMIN = new Credentials("admin", "right");

    private final ThreadPoolExecutor workers =
            new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    private final LoginThreads threads = new LoginThreads(workers);
    private final CompletableFuture<String> hashed = new CompletableFuture<>();
    private final AtomicInteger waiting = new AtomicInteger();

    @AfterEach
    void stop() {
        hashed.complete("");
        workers.shutdown();
    }

    @Test
    void loginsThatWaitTakeNoThreadFromOtherRequestsAndLeaveNoneBehind() {
        guess(50, "here");

        assertThat(workers.submit(() -> "served")).succeedsWithin(Duration.ofSeconds(30));

        hashed.complete("");
        await().until(() -> workers.getPoolSize() <= 2);
    }

    @Test
    void oneAddressLeavesRoomForOthersAndAllLeaveRoomForAKnownPassword() {
        threads.run(ADMIN, "here", () -> "");
        Credentials clerk = new Credentials("clerk", "right");

        guess(LoginThreads.MAX_UNKNOWN_AT_ONE_ADDRESS, "here");
        assertThatThrownBy(() -> threads.run(clerk, "here", () -> "")).hasMessageContaining("Too many");
        guess(LoginThreads.MAX_UNKNOWN - LoginThreads.MAX_UNKNOWN_AT_ONE_ADDRESS, "there");
        assertThatThrownBy(() -> threads.run(clerk, "elsewhere", () -> "")).hasMessageContaining("Too many");

        assertThat(threads.run(ADMIN, "here", () -> "admitted")).isEqualTo("admitted");
    }

    private void guess(int count, String address) {
        int expected = waiting.get() + count;
        for (int i = 0; i < count; i++) {
            Credentials guess = new Credentials("admin", "guess" + i);
            workers.execute(() -> threads.run(guess, address, () -> {
                waiting.incrementAndGet();
                return hashed.join();
            }));
        }
        await().until(() -> waiting.get() == expected);
    }
}
