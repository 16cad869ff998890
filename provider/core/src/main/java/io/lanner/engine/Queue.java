package io.lanner.engine;

import io.lanner.api.DeadLetter;
import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueKind;
import io.lanner.spi.message.Address;
import io.lanner.support.Clock;
import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue's state. Each of its messages is delayed, in the backlog, held by a reader, in a unit of work, or waiting for
 * a retry. A journal or a subqueue is a queue too, with a parent whose id it shares.
 */
final class Queue {
    final long id;
    final Address address;

    /** Whether it survives a restart, as temporary queues and non-durable subscriptions do not. */
    final boolean stored;

    /** Itself, unless it is a journal or a subqueue. */
    final Queue parent;

    /** What follows the semicolon in its name, if it has a parent. */
    final String suffix;

    final Map<String, Queue> children = new TreeMap<>(Names.SPELLING_ORDER);
    final Backlog backlog = new Backlog(this);
    final Filters filters = new Filters();
    final Groups groups = new Groups(this);
    final Outages outages = new Outages(this);

    /** The messages that wait for a retry. Consumers pass them, but peeks, cursors and lookups see them in their places. */
    final Schedule retries = new Schedule();

    /** The messages whose records are damaged. Only an operator sees them, and they hold back no others. */
    final Schedule damaged = new Schedule();

    /** The messages whose delivery time has not come. */
    final Schedule delayed = new Schedule();

    /** The places of the messages that are in a unit of work. */
    final SortedTable<Void> locked = new SortedTable<>(0);

    /** The readers with a pending claim, longest waiting first. */
    final Set<Reader> waiters = new LinkedHashSet<>();

    QueueSettings settings;

    /** Its number in {@code PRIVATE=} names, and the source of its GUID; 0 if it has no record. */
    long number;

    long createdMs;
    long modifiedMs;

    /** Whether a bean created it, and nothing has said what kind it is. */
    boolean provisional;

    /** Whether it is known to have been created since names are folded by Unicode's rule; see {@link NameIndex}. */
    boolean unicodeName;

    /** The client whose temporary queue this is. */
    @Nullable
    Client owner;

    /** What this is the queue of, if it is a subscription's. */
    @Nullable
    Subscription subscription;

    /** Where it leads, if it is an outgoing queue. */
    @Nullable
    Outgoing outgoing;

    /** The ordered reader whose turn it is, if it is transactional. */
    @Nullable
    Reader turn;

    /** The {@link Chute}'s round in which it was opened to it. Senders read this without the guard. */
    volatile long chuteRound = Chute.SHUT;

    /** False from the moment that its deletion is asked for, while {@link #deleted} waits for the log. */
    boolean takesCommits = true;

    boolean deleted;

    @Nullable
    Purge purge;

    /** Messages with a lower id were there when it was last purged. */
    long purgedBelow;

    long highestArrivedId;

    final Set<Reader> readers = new HashSet<>();

    /** How many of the readers were opened to receive, and whether one keeps others from that. */
    int receivers;

    boolean deniesReceive;

    /** Whether a search has run out of budget, and another is on its way. */
    boolean searchScheduled;

    /** How many of the waiters only wait for a search to end. */
    int searchers;

    Clock.@Nullable Alarm alarm;
    long alarmMs = Long.MAX_VALUE;
    long nextSweepMs;

    /** How many messages that it has given up wait for room for their notices. {@link Discards} owns it. */
    int putOff;

    /** The messages that have arrived and not left, and the sends to it that are not yet settled. */
    long messages;

    long incoming;

    /** What counts toward its quota. {@link Quotas} owns it. */
    long chargedBytes;

    /** How many of its messages are dead letters. */
    long deadLetters;

    /** The last message that {@link Statuses} found to be the oldest, and when that was sent. */
    long oldestId;

    long oldestMs;

    long arrived;
    long received;
    long expired;
    long purged;
    long deadLettered;

    Queue(long id, Address address, QueueSettings settings, boolean stored) {
        this.id = id;
        this.address = address;
        this.settings = settings;
        this.stored = stored;
        this.parent = this;
        this.suffix = "";
    }

    private Queue(Queue parent, String suffix) {
        this.id = parent.id;
        this.address = new Address(parent.address.kind(), parent.address + ";" + suffix);
        this.stored = parent.stored;
        this.parent = parent;
        this.suffix = suffix;
        this.settings = isJournal() ? parent.settings.forJournal() : parent.settings;
        this.owner = parent.owner;
    }

    /** Returns its journal or a subqueue, which comes into being by being asked for. An empty suffix is itself. */
    Queue child(String name) {
        return name.isEmpty() ? this : children.computeIfAbsent(name, missing -> new Queue(this, name));
    }

    /** Returns it with its journal and subqueues. */
    List<Queue> family() {
        List<Queue> family = new ArrayList<>(children.values());
        family.add(this);
        return family;
    }

    /** Lets a subqueue vanish once nothing refers to it. */
    void vanishIfUnused() {
        if (isSubqueue() && readers.isEmpty() && messages == 0 && incoming == 0) {
            parent.children.remove(suffix, this);
        }
    }

    void configure(QueueSettings changed) {
        chuteRound = Chute.SHUT;
        settings = changed;
        children.values().forEach(child -> child.settings = child.isJournal() ? changed.forJournal() : changed);
    }

    boolean hasOlderName() {
        return number != 0 && !unicodeName;
    }

    /** Tells whether a message is claimed, read ahead or in a unit of work. */
    boolean isInDelivery(long place) {
        return locked.find(place) || readers.stream().anyMatch(reader -> reader.holds(place));
    }

    boolean isJournal() {
        return suffix.equals(FormatName.JOURNAL);
    }

    /** Tells whether it is a queue's journal or the source journal. */
    boolean holdsJournal() {
        return isJournal() || id == Records.SOURCE_JOURNAL_ID;
    }

    boolean isSubqueue() {
        return !suffix.isEmpty() && !isJournal();
    }

    /** Tells whether the queue manager fills it, so that applications can only read it. */
    boolean isReadOnly() {
        return isJournal() || id < Records.FIRST_FREE_ID;
    }

    boolean takes(boolean transactional) {
        return settings.kind != (transactional ? QueueKind.NON_TRANSACTIONAL : QueueKind.TRANSACTIONAL);
    }

    /** Tells whether anything in it depends on the time. */
    boolean hasTimers() {
        return !delayed.isEmpty()
                || !retries.isEmpty()
                || !damaged.isEmpty()
                || backlog.earliestExpiration() != Long.MAX_VALUE
                || outages.isAnyOn();
    }

    /** A temporary queue is known only to those who have been given its name to answer to. */
    boolean isOpenToSrmp() {
        return owner != null || settings.properties.srmp();
    }

    /** Returns its link, if it is an outgoing queue whose messages leave by SRMP. */
    @Nullable
    SrmpLink srmpLink() {
        Courier courier = outgoing == null ? null : outgoing.courier;
        return courier != null && courier.link instanceof SrmpLink link ? link : null;
    }

    boolean keepsOrder() {
        return settings.kind == QueueKind.TRANSACTIONAL;
    }

    /** Returns the queue whose quota its messages count toward. */
    Queue account() {
        return isSubqueue() ? parent : this;
    }

    /** Returns where its messages are that are neither in the backlog nor with a reader. */
    List<Schedule> schedules() {
        return List.of(delayed, retries, damaged);
    }

    DeadLetter.Origin asOrigin() {
        if (subscription == null) {
            return new DeadLetter.Origin(
                    stored ? DeadLetter.Kind.QUEUE : DeadLetter.Kind.TEMPORARY_QUEUE, address.name(), Optional.empty());
        }
        return new DeadLetter.Origin(
                stored ? DeadLetter.Kind.DURABLE_SUBSCRIPTION : DeadLetter.Kind.NON_DURABLE_SUBSCRIPTION,
                address.name(),
                Optional.of(subscription.key().clientId()));
    }

    /** Takes a message that a start has just restored. It has been due once, whatever the clock says now. */
    Entry takeRestored(long place) {
        Entry waiting = delayed.find(place);
        if (waiting == null) {
            return backlog.take(place);
        }
        waiting.dueMs = 0;
        return delayed.remove(waiting);
    }

    QueueInfo.Departures departures() {
        return new QueueInfo.Departures(received, expired, purged, deadLettered);
    }

    /** Tells why a message must no longer be delivered, if there is a reason. */
    @Nullable
    Loss lossOf(Entry entry, long nowMs) {
        if (parent.deleted) {
            return Loss.DELETED;
        }
        if (entry.id < purgedBelow) {
            return outgoing == null ? Loss.PURGED : Loss.PURGED_ON_THE_WAY;
        }
        if (entry.expiration == 0 || entry.expiration > nowMs) {
            return null;
        }
        return outgoing == null ? Loss.EXPIRED : Loss.UNREACHED;
    }
}
