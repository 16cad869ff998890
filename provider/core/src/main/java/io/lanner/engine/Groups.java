package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.support.SortedTable;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each of a queue's message groups in order. While a consumer has unsettled messages of a group, no other gets
 * any; while one waits for a retry, no one does. A group takes memory only for as long as that lasts.
 */
final class Groups {
    /** A consumer's readers that have one selector. */
    private record Asker(Object consumer, Filter filter) {}

    private final Queue queue;
    private final Map<Long, Group> groups = new HashMap<>();

    /** The next place of each group that a consumer holds, where its filter has passed that for another consumer. */
    private final Map<Asker, NavigableSet<Long>> continuations = new HashMap<>();

    Groups(Queue queue) {
        this.queue = queue;
    }

    /** Tells whether a reader may take a message now. If not, the message is offered again when it may be taken. */
    boolean admit(Entry entry, Reader reader) {
        Group group = groupOf(entry);
        if (group == null || (group.isOpenTo(reader.consumer) && group.firstPassed() >= entry.place())) {
            return true;
        }
        group.passed.insert(entry.place());
        group.passed.attach(reader.filter);
        relist(group);
        return false;
    }

    /** Returns the first place that a reader can go on with though its filter has passed it, or {@link Backlog#NONE}. */
    long continuation(Reader reader) {
        NavigableSet<Long> places =
                continuations.isEmpty() ? null : continuations.get(new Asker(reader.consumer, reader.filter));
        return places == null ? Backlog.NONE : places.first();
    }

    /** Notes that a message is about to leave the backlog for a consumer, which holds its group until it is settled. */
    void taken(Entry entry, Object consumer) {
        if (entry.group == 0 || entry.holdsGroup) {
            return;
        }
        Group group = groups.computeIfAbsent(entry.group, id -> new Group());
        // A read by cursor or lookup id can take from a group that another holds, and does not take the group over.
        if (group.unsettled == 0) {
            group.holder = consumer;
        }
        group.unsettled++;
        group.claimed = entry;
        entry.holdsGroup = true;
        relist(group);
    }

    /** Keeps the group of a message that was just taken with its consumer, settled or not, until {@link #letGo}. */
    void keep(long id) {
        requireNonNull(groups.get(id)).unsettled++;
    }

    void letGo(long id) {
        Group group = requireNonNull(groups.get(id));
        group.unsettled--;
        moveOn(id, group);
    }

    /** Notes that a claimed message has been handed over, so that its consumer may claim the next. */
    void delivered(Entry entry) {
        Group group = groupOf(entry);
        if (group != null && entry.equals(group.claimed)) {
            group.claimed = null;
            relist(group);
        }
    }

    /** Notes that a message waits for a retry. It keeps its group from everyone until it is back in the backlog. */
    void rests(Entry entry) {
        Group group = entry.holdsGroup ? groupOf(entry) : null;
        if (group != null) {
            group.holder = null;
            relist(group);
        }
    }

    void returned(Entry entry) {
        Group group = groupOf(entry);
        if (group != null && entry.holdsGroup) {
            group.passed.insert(entry.place());
            settled(entry);
        }
    }

    /** Notes that a message which was taken has left the queue or is back in the backlog. */
    void settled(Entry entry) {
        Group group = entry.holdsGroup ? groupOf(entry) : null;
        if (group != null) {
            delivered(entry);
            entry.holdsGroup = false;
            group.unsettled--;
            moveOn(entry.group, group);
        }
    }

    void leftBacklog(Entry entry) {
        Group group = groupOf(entry);
        if (group != null && group.passed.find(entry.place())) {
            group.passed.remove();
            moveOn(entry.group, group);
        }
    }

    private void moveOn(long id, Group group) {
        if (group.unsettled == 0) {
            group.holder = null;
            if (group.passed.size() == 0) {
                groups.remove(id);
            } else {
                queue.filters.offer(group.firstPassed());
            }
        }
        relist(group);
    }

    /** Brings a group's entry in {@link #continuations} up to date. */
    private void relist(Group group) {
        if (group.listedFor != null) {
            continuations.computeIfPresent(
                    group.listedFor,
                    (asker, places) -> places.remove(group.listedPlace) && places.isEmpty() ? null : places);
            group.listedFor = null;
        }
        Filter wantedBy = group.passed.seek(0) ? group.passed.attachment() : null;
        if (wantedBy != null && group.holder != null && group.claimed == null) {
            group.listedFor = new Asker(group.holder, wantedBy);
            group.listedPlace = group.passed.key();
            continuations
                    .computeIfAbsent(group.listedFor, asker -> new TreeSet<>())
                    .add(group.listedPlace);
        }
    }

    private @Nullable Group groupOf(Entry entry) {
        return entry.group == 0 ? null : groups.get(entry.group);
    }

    private static final class Group {
        /** The places in the backlog that a filter wanted and could not have, with the last such filter. They go out first. */
        final SortedTable<Filter> passed = new SortedTable<>(0);

        /** How many of its messages are claimed, delivered or resting, and one more while it is kept. */
        int unsettled;

        /** Null if none is unsettled, or one has gone to rest. */
        @Nullable
        Object holder;

        /** One that is claimed and not yet delivered. A second claim could overtake it. */
        @Nullable
        Entry claimed;

        @Nullable
        Asker listedFor;

        long listedPlace;

        boolean isOpenTo(Object consumer) {
            return unsettled == 0 || (consumer.equals(holder) && claimed == null);
        }

        long firstPassed() {
            return passed.seek(0) ? passed.key() : Long.MAX_VALUE;
        }
    }
}
