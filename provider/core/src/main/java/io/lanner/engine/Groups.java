package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each of a queue's message groups in order. While a consumer has unsettled messages of a group, no other gets
 * any; while one waits for a retry, no one does. A message that an open consumer wanted and could not have goes before
 * later ones. A group takes memory only for as long as any of that lasts.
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

    /** Tells whether a reader may take a message now, as far as its group goes. */
    boolean isNext(Entry entry, Reader reader) {
        Group group = groupOf(entry);
        return group == null || (group.isOpenTo(reader.consumer) && group.firstWanted() >= entry.place());
    }

    /** Tells the same. If the reader may not, the message is offered again when it may be taken. */
    boolean admit(Entry entry, Reader reader) {
        boolean admitted = isNext(entry, reader);
        if (!admitted) {
            holdBack(entry, reader.filter);
        }
        return admitted;
    }

    /** Notes that a filter wants a message and passes it for now, so that the rest of its group must wait too. */
    void holdBack(Entry entry, Filter filter) {
        if (entry.group != 0) {
            Group group = groups.computeIfAbsent(entry.group, id -> new Group());
            group.heldBackFor(filter).places.insert(entry.place());
            relist(group);
        }
    }

    /** Returns the places that a reader may be able to go on with though its filter has passed them, in order. */
    Iterable<Long> continuations(Reader reader) {
        NavigableSet<Long> places =
                continuations.isEmpty() ? null : continuations.get(new Asker(reader.consumer, reader.filter));
        return places == null ? List.of() : places;
    }

    /** Hears that a filter's last receiver has closed, and tells whether what it wanted may have been holding others back. */
    boolean abandon(Filter filter) {
        if (groups.isEmpty() || queue.filters.size() == 1) {
            return false;
        }
        List<Group> shared = groups.values().stream()
                .filter(group -> group.heldBack.size() > 1 && group.find(filter) != null)
                .toList();
        shared.forEach(this::offerIfFree);
        return !shared.isEmpty();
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
        if (entry.holdsGroup && entry.takenBy != null) {
            holdBack(entry, entry.takenBy);
        }
        settled(entry);
    }

    /** Notes that a message which was taken has left the queue or is back in it. */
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
        if (group == null) {
            return;
        }
        for (HeldBack held : group.heldBack) {
            if (held.places.find(entry.place())) {
                held.places.remove();
            }
        }
        moveOn(entry.group, group);
    }

    private void moveOn(long id, Group group) {
        if (group.unsettled == 0) {
            group.holder = null;
        }
        relist(group);
        group.heldBack.removeIf(held -> held.places.size() == 0);
        if (group.unsettled == 0 && group.heldBack.isEmpty()) {
            groups.remove(id);
        }
        offerIfFree(group);
    }

    private void offerIfFree(Group group) {
        if (group.unsettled == 0) {
            group.heldBack.forEach(held -> held.filter.offer(held.first()));
        }
    }

    /** Brings a group's entries in {@link #continuations} up to date. */
    private void relist(Group group) {
        for (HeldBack held : group.heldBack) {
            if (held.listedFor != null) {
                continuations.computeIfPresent(
                        held.listedFor,
                        (asker, places) -> places.remove(held.listedPlace) && places.isEmpty() ? null : places);
                held.listedFor = null;
            }
            if (held.places.size() > 0 && group.holder != null && group.claimed == null) {
                held.listedFor = new Asker(group.holder, held.filter);
                held.listedPlace = held.first();
                continuations
                        .computeIfAbsent(held.listedFor, asker -> new TreeSet<>())
                        .add(held.listedPlace);
            }
        }
    }

    private @Nullable Group groupOf(Entry entry) {
        return entry.group == 0 ? null : groups.get(entry.group);
    }

    /** The places of one group in the backlog that one filter wanted and could not have. */
    private static final class HeldBack {
        final Filter filter;
        final SortedTable<Void> places = new SortedTable<>(0);

        @Nullable
        Asker listedFor;

        long listedPlace;

        HeldBack(Filter filter) {
            this.filter = filter;
        }

        long first() {
            return places.seek(0) ? places.key() : Long.MAX_VALUE;
        }
    }

    private static final class Group {
        final List<HeldBack> heldBack = new ArrayList<>(0);

        /** How many of its messages are claimed, delivered or resting, and one more while it is kept. */
        int unsettled;

        /** Null if none is unsettled, or one has gone to rest. */
        @Nullable
        Object holder;

        /** One that is claimed and not yet delivered. A second claim could overtake it. */
        @Nullable
        Entry claimed;

        boolean isOpenTo(Object consumer) {
            return unsettled == 0 || (consumer.equals(holder) && claimed == null);
        }

        /** Returns the first place that an open consumer waits for. */
        long firstWanted() {
            long first = Long.MAX_VALUE;
            for (HeldBack held : heldBack) {
                first = held.filter.receivers > 0 ? Math.min(first, held.first()) : first;
            }
            return first;
        }

        @Nullable
        HeldBack find(Filter filter) {
            for (HeldBack held : heldBack) {
                if (held.filter.equals(filter)) {
                    return held;
                }
            }
            return null;
        }

        HeldBack heldBackFor(Filter filter) {
            HeldBack held = find(filter);
            if (held == null) {
                held = new HeldBack(filter);
                heldBack.add(held);
            }
            return held;
        }
    }
}
