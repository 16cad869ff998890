package io.lanner.engine;

import io.lanner.spi.Address;
import io.lanner.spi.QueueInfo;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A queue's state. Each of its messages is in the backlog, resting, held by a reader or in a unit of work. */
final class Queue {
    final long id;
    final Address address;

    /** The client whose temporary queue this is. */
    final @Nullable Client owner;

    final Backlog backlog = new Backlog(this);
    final PriorityQueue<Entry> resting = new PriorityQueue<>(1, Comparator.comparingLong(entry -> entry.dueMs));

    /** The readers with a pending claim, longest waiting first. */
    final Set<Reader> waiters = new LinkedHashSet<>();

    final Outage outage = new Outage(this);

    QueueSettings settings;
    boolean deleted;
    int readers;

    Clock.@Nullable Alarm alarm;
    long alarmMs = Long.MAX_VALUE;
    long nextSweepMs;

    long received;
    long expired;
    long deadLettered;

    private long messages;
    private long bytes;

    Queue(long id, Address address, QueueSettings settings, @Nullable Client owner) {
        this.id = id;
        this.address = address;
        this.settings = settings;
        this.owner = owner;
    }

    boolean isTemporary() {
        return owner != null;
    }

    void countIn(Entry entry) {
        messages++;
        bytes += entry.size;
    }

    void countOut(Entry entry) {
        messages--;
        bytes -= entry.size;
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
