package io.lanner.engine.admission;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.lanner.engine.memory.HeapBudget;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.record.RecordKeys;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.storage.MemoryLimit;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import java.util.List;
import java.util.Map;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/** Races senders that hold no lock against each other, and against whoever takes the lock. */
public final class ExpressBufferStress {
    private static final Address ORDERS = Address.queue("orders");
    private static final List<Envelope> MESSAGES = List.of(message(0), message(1), message(2));

    private ExpressBufferStress() {}

    @JCStressTest
    @Outcome(
            id = {"012", "021", "201"},
            expect = ACCEPTABLE,
            desc = "Each arrives once, and one sender's in order.")
    @Outcome(expect = FORBIDDEN, desc = "A message is lost, doubled or overtaken.")
    @State
    public static class TwoSenders {
        private final OpenBuffer open = new OpenBuffer();

        @Actor
        public void first() {
            open.offer(0);
            open.offer(1);
        }

        @Actor
        public void second() {
            open.offer(2);
        }

        @Arbiter
        public void arrivals(L_Result result) {
            result.r1 = open.drain();
        }
    }

    @JCStressTest
    @Outcome(id = "012", expect = ACCEPTABLE, desc = "Each arrives once, in order.")
    @Outcome(expect = FORBIDDEN, desc = "A message is lost, doubled or overtaken.")
    @State
    public static class SenderAndDrain {
        private final OpenBuffer open = new OpenBuffer();

        @Actor
        public void sender() {
            open.offer(0);
            open.offer(1);
            open.offer(2);
        }

        @Actor
        public void drainer() {
            open.drain();
        }

        @Arbiter
        public void arrivals(L_Result result) {
            result.r1 = open.drain();
        }
    }

    /** A reader that begins to wait closes the buffer to its queue, and after that no one need ever take the lock again. */
    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "It was taken, and is in the queue.")
    @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "It was refused, and goes the ordinary way.")
    @Outcome(expect = FORBIDDEN, desc = "It stays in the buffer while a reader waits.")
    @State
    public static class SenderAndWaitingReader {
        private final OpenBuffer open = new OpenBuffer();

        @Actor
        public void sender(II_Result result) {
            result.r1 = open.offer(0) ? 1 : 0;
        }

        @Actor
        public void reader() {
            open.lock.run(() -> open.buffer.close(open.queue));
        }

        @Arbiter
        public void arrivals(II_Result result) {
            result.r2 = open.arrived.length();
        }
    }

    /** A buffer that is open to one queue, and that is drained as the engine does it. */
    static final class OpenBuffer {
        final StringBuilder arrived = new StringBuilder();
        final Queue queue = Queue.keepingAll(RecordKeys.FIRST_FREE_ID, ORDERS);
        final EngineLock lock = new EngineLock(null, this::onEntry);
        final ExpressBuffer buffer = new ExpressBuffer(
                lock,
                new Quotas(),
                new MemoryLimit(1 << 20, new HeapBudget(1 << 30, 1 << 28, () -> 0)),
                (to, message) -> arrived.append(message.body()[0]));

        OpenBuffer() {
            lock.run(() -> buffer.openIfFree(queue));
        }

        boolean offer(int number) {
            return buffer.offer(queue, MESSAGES.get(number));
        }

        String drain() {
            return lock.serve(() -> completedFuture(arrived.toString())).join();
        }

        private void onEntry() {
            buffer.drain();
        }
    }

    private static Envelope message(int number) {
        Headers headers = new Headers(
                new MessageId.Source().next(), 4, 0, 0, 0, BodyType.BYTES, ORDERS, null, null, null, Map.of());
        return Envelope.of(headers, new byte[] {(byte) number});
    }
}
