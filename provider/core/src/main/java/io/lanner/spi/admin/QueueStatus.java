package io.lanner.spi.admin;

import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a queue is doing. It is cheap enough to ask of every queue every second.
 *
 * @param bytes what counts toward the quota, which a subqueue shares with its parent
 * @param oldestMs when the message that has been ready longest was sent, or 0 if none is ready
 * @param arrived how many have come since the queue manager started, with those that it found there
 */
public record QueueStatus(
        String name,
        Kind kind,
        State state,
        Counts counts,
        long bytes,
        long quotaKb,
        int consumers,
        long oldestMs,
        long arrived,
        QueueInfo.Departures departures) {
    /** What a queue is for. */
    public enum Kind {
        QUEUE,
        SUBQUEUE,
        JOURNAL,
        DEAD_LETTERS,
        SUBSCRIPTION,
        /** A temporary queue, or a subscription that is not durable. */
        TEMPORARY,
        OUTGOING
    }

    /** Why a queue's messages are not moving, if they are not. The first that applies counts. */
    public enum State {
        PAUSED("Delivery is paused."),
        FAILING("Every delivery is failing, so retries are slowed. Each still counts toward maxDeliveries."),
        UNREACHABLE("Its next hop is not taking messages. The list of outgoing queues says why."),
        NO_CONSUMER("It has messages and no consumer."),
        BLOCKED("Its first message keeps failing, and holds back the rest to keep their order."),
        FULL("It is at its quota, or nearly."),
        IN_DOUBT("A prepared transaction holds some of its messages."),
        UNMATCHED("Its consumers are waiting, but their selectors or groups pass over its messages."),
        OK("");

        private final String explanation;

        State(String explanation) {
            this.explanation = explanation;
        }

        public String explanation() {
            return explanation;
        }
    }

    /**
     * Where its messages are.
     *
     * @param deadLetters how many of them all are dead letters
     */
    public record Counts(long messages, long waiting, long delayed, long retrying, long deadLetters) {
        /** Returns how many are with a consumer, in a transaction or in transit. */
        public long inDelivery() {
            return messages - waiting - delayed - retrying;
        }
    }

    public OptionalLong quotaBytes() {
        return quotaKb == QueueProperties.UNLIMITED ? OptionalLong.empty() : OptionalLong.of(quotaKb * 1024);
    }

    /** Tells whether it has dead letters that wait for an operator, as a journal's copies of them do not. */
    public boolean holdsDeadLetters() {
        return counts.deadLetters() > 0 && kind != Kind.JOURNAL;
    }

    /** Returns the age of the message that has been ready longest, if there is one. */
    public Optional<Duration> oldestAge(long nowMs) {
        return oldestMs == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(Math.max(0, nowMs - oldestMs)));
    }
}
