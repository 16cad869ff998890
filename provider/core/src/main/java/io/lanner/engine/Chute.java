package io.lanner.engine;

import io.lanner.spi.message.Envelope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Takes express messages without the guard, for a queue that is certain to accept them and has no reader waiting. Whoever
 * takes the guard next puts them in their queues before anything else, so no one can tell. A busy sender and receiver would
 * otherwise pass the engine's state from core to core for each message, which costs more than the message does.
 *
 * <p>Any thread may {@link #drop}. The rest needs the guard.
 */
final class Chute {
    static final long SHUT = -1;

    private static final int MAX_BYTES = 128 << 10;

    /** A message, on top of those before it, and their bytes together. */
    private record Drop(
            Queue queue, Envelope message, @Nullable Drop below, long bytes) {}

    private final Engine engine;
    private final AtomicReference<@Nullable Drop> top = new AtomicReference<>();
    private final Deque<Drop> landing = new ArrayDeque<>();

    /** Only queues that were opened in this round are open. */
    private final AtomicLong round = new AtomicLong();

    Chute(Engine engine) {
        this.engine = engine;
    }

    /** Takes a message and returns true, unless it must go the ordinary way. */
    boolean drop(Queue queue, Envelope message) {
        if (!isOpen(queue) || message.requests() != 0 || !engine.memory.allowsSize(message) || !push(queue, message)) {
            return false;
        }
        if (!isOpen(queue)) {
            // Whoever shut it just now may have looked before this message was there.
            engine.guard.run(() -> {});
        }
        return true;
    }

    boolean isEmpty() {
        return top.get() == null;
    }

    void empty() {
        for (Drop drop = top.getAndSet(null); drop != null; drop = drop.below()) {
            landing.push(drop);
        }
        for (Drop drop = landing.poll(); drop != null; drop = landing.poll()) {
            land(drop.queue(), drop.message());
        }
    }

    /** Opens it to a queue that has just taken an express message, unless that has a limit, a reader or a link waiting. */
    void openIfFree(Queue queue) {
        if (queue.waiters.isEmpty()
                && !isOpen(queue)
                && queue.outgoing == null
                && !engine.quotas.limits(queue)
                && !isMemoryShort()) {
            queue.chuteRound = round.get();
        }
    }

    void shut(Queue queue) {
        if (queue.chuteRound != SHUT) {
            queue.chuteRound = SHUT;
            if (!isEmpty()) {
                engine.guard.atEnd(this::empty);
            }
        }
    }

    void shutAll() {
        round.incrementAndGet();
    }

    void shutIfMemoryIsShort() {
        if (isMemoryShort()) {
            shutAll();
        }
    }

    private boolean isMemoryShort() {
        return engine.memory.freeBytes() < MAX_BYTES;
    }

    private boolean isOpen(Queue queue) {
        return queue.chuteRound == round.get();
    }

    private boolean push(Queue queue, Envelope message) {
        while (true) {
            Drop below = top.get();
            long bytes = Memory.cost(message) + (below == null ? 0 : below.bytes());
            if (bytes > MAX_BYTES) {
                return false;
            }
            if (top.compareAndSet(below, new Drop(queue, message, below, bytes))) {
                return true;
            }
        }
    }

    private void land(Queue queue, Envelope message) {
        Entry entry = Entry.asSent(queue, message, 0);
        engine.ledger.admit(entry, new Content(message, null));
        entry.id = engine.ids.next();
        engine.dispatcher.arrive(entry);
        engine.dispatcher.dispatch(queue);
    }
}
