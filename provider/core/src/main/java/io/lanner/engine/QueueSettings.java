package io.lanner.engine;

import io.lanner.api.QueueKind;
import io.lanner.api.QueueProperties;

/** A queue's properties, with those that each message needs worked out once. */
final class QueueSettings {
    static final QueueSettings DEFAULT = new QueueSettings(QueueProperties.NONE);

    /** Of the queues that the manager fills. Their messages have nowhere further to go. */
    static final QueueSettings KEEPS_ALL = new QueueSettings(QueueProperties.NONE.withMaxDeliveries(0));

    static final long MAX_RETRY_DELAY_MS = 30_000;

    final QueueProperties properties;
    final QueueKind kind;
    final long quotaKb;
    final boolean journal;
    final boolean paused;
    final long retryDelayMs;
    final int maxDeliveries;

    QueueSettings(QueueProperties properties) {
        this.properties = properties;
        this.kind = properties.kind();
        this.quotaKb = properties.quotaKb();
        this.journal = properties.journal();
        this.paused = properties.paused();
        this.retryDelayMs = properties.retryDelay().toMillis();
        this.maxDeliveries = properties.maxDeliveries();
    }

    QueueSettings forJournal() {
        return new QueueSettings(KEEPS_ALL.properties.withQuotaKb(properties.journalQuotaKb()));
    }

    /** Returns how long a message waits after this many deliveries have failed. */
    long delayAfter(int deliveries) {
        if (deliveries <= 1) {
            return 0;
        }
        int doublings = Math.min(deliveries - 2, Integer.SIZE - 1);
        return Math.min(retryDelayMs << doublings, Math.max(retryDelayMs, MAX_RETRY_DELAY_MS));
    }

    /** Tells whether this many failures are all that a message is allowed. A dead letter has no limit. */
    boolean exhausts(Entry entry, int strikes) {
        return maxDeliveries > 0 && strikes >= maxDeliveries && !entry.is(Entry.DEAD);
    }
}
