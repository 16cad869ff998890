package io.lanner.spi;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Twenty bytes, as in MSMQ. The incarnation is random and new for each source, so ids never repeat. */
public record MessageId(UUID incarnation, int number) {
    /** Hands out ids. Thread-safe. */
    public static final class Source {
        private final UUID incarnation = UUID.randomUUID();
        private final AtomicLong count = new AtomicLong();

        public MessageId next() {
            long next = count.incrementAndGet();
            long wraps = next >>> Integer.SIZE;
            UUID current =
                    new UUID(incarnation.getMostSignificantBits(), incarnation.getLeastSignificantBits() + wraps);
            return new MessageId(current, (int) next);
        }
    }

    /** Returns the form that {@code JMSMessageID} has. */
    @Override
    public String toString() {
        return "ID:" + incarnation + ":" + Integer.toUnsignedString(number);
    }
}
