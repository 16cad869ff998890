package io.lanner.engine;

import io.lanner.spi.Address;
import io.lanner.spi.QueueInfo;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A queue's state. Each of its messages is delayed, in the backlog, held by a reader, in a unit of work, or waiting for
 * a retry.
 */
final class Queue {
    private static final Comparator<Entry> SOONEST_FIRST =
            Comparator.<Entry>comparingLong(entry -> entry.dueMs).thenComparingLong(Entry::place);

    final long id;
    final Address address;

    /** Whether it survives a restart, as temporary queues and non-durable subscriptions do not. */
    final boolean stored;

    final Backlog backlog = new Backlog(this);
    final Filters filters = new Filters();
    final Groups groups = new Groups(this);
    final Outage outage = new Outage(this);

    /** The messages whose delivery time has not come. */
    final PriorityQueue<Entry> delayed = new PriorityQueue<>(1, SOONEST_FIRST);

    /** The messages that wait for a retry. */
    final PriorityQueue<Entry> resting = new PriorityQueue<>(1, SOONEST_FIRST);

    /** The readers with a pending claim, longest waiting first. */
    final Set<Reader> waiters = new LinkedHashSet<>();

    QueueSettings settings;

    /** The client whose temporary queue this is. */
    @Nullable
    Client owner;

    /** What this is the queue of, if it is a subscription's. */
    @Nullable
    Subscription subscription;

    boolean deleted;
    int readers;

    /** Whether a search has run out of budget, and another is on its way. */
    boolean searchScheduled;

    /** How many of the waiters only wait for a search to end. */
    int searchers;

    Clock.@Nullable Alarm alarm;
    long alarmMs = Long.MAX_VALUE;
    long nextSweepMs;

    long received;
    long expired;
    long deadLettered;

    private long messages;
    private long bytes;

    Queue(long id, Address address, QueueSettings settings, boolean stored) {
        this.id = id;
        this.address = address;
        this.settings = settings;
        this.stored = stored;
    }

    void countIn(Entry entry) {
        messages++;
        bytes += entry.size;
    }

    void countOut(Entry entry) {
        messages--;
        bytes -= entry.size;
        groups.settled(entry);
    }

    QueueInfo info() {
        return new QueueInfo(
                address.name(),
                settings.asMap(),
                messages,
                bytes,
                readers,
                outage.isOn(),
                received,
                expired,
                deadLettered);
    }
}
