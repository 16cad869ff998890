package io.lanner.engine;

import io.lanner.support.SortedTable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each of a queue's message groups in order. While a consumer has unsettled messages of a group, no other gets
 * any; while one waits for a retry, no one does. A group takes memory only for as long as that lasts.
 */
final class Groups {
    private final Queue queue;
    private final Map<Long, Group> groups = new HashMap<>();

    /** For each consumer, the groups that it holds and that others have had to pass messages of. */
    private final Map<Object, Set<Group>> passedByOthers = new HashMap<>();

    Groups(Queue queue) {
        this.queue = queue;
    }

    /** Tells whether a consumer may take a message now. If not, the message is offered again when it may be taken. */
    boolean admit(Entry entry, Object consumer) {
        Group group = groupOf(entry);
        if (group == null || (group.isOpenTo(consumer) && group.firstPassed() >= entry.place())) {
            return true;
        }
        group.passed.insert(entry.place());
        if (group.holder != null) {
            passedByOthers
                    .computeIfAbsent(group.holder, holder -> new LinkedHashSet<>())
                    .add(group);
        }
        return false;
    }

    /** Returns the next place of each group that a consumer can go on with, though its filter has passed that place. */
    List<Long> continuations(Object consumer) {
        Set<Group> held = passedByOthers.isEmpty() ? null : passedByOthers.get(consumer);
        if (held == null) {
            return List.of();
        }
        held.removeIf(group -> group.passed.size() == 0);
        return held.stream()
                .filter(group -> group.isOpenTo(consumer))
                .map(Group::firstPassed)
                .sorted()
                .toList();
    }

    /** Notes that a message is about to leave the backlog for a consumer, which holds its group until it is settled. */
    void taken(Entry entry, Object consumer) {
        if (entry.group != 0) {
            Group group = groups.computeIfAbsent(entry.group, id -> new Group());
            group.holder = consumer;
            group.unsettled++;
            entry.holdsGroup = true;
            if (group.passed.size() > 0) {
                passedByOthers
                        .computeIfAbsent(consumer, holder -> new LinkedHashSet<>())
                        .add(group);
            }
        }
    }

    /** Notes that a message waits for a retry. It keeps its group from everyone until it is back in the backlog. */
    void rests(Entry entry) {
        Group group = entry.holdsGroup ? groupOf(entry) : null;
        if (group != null) {
            release(group);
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
        if (group.unsettled > 0) {
            return;
        }
        release(group);
        if (group.passed.size() == 0) {
            groups.remove(id);
        } else {
            queue.filters.offer(group.firstPassed());
        }
    }

    private void release(Group group) {
        Set<Group> held = group.holder == null ? null : passedByOthers.get(group.holder);
        if (held != null) {
            held.remove(group);
            if (held.isEmpty()) {
                passedByOthers.remove(group.holder);
            }
        }
        group.holder = null;
    }

    private @Nullable Group groupOf(Entry entry) {
        return entry.group == 0 ? null : groups.get(entry.group);
    }

    private static final class Group {
        /** The places in the backlog that a reader wanted and could not have. They go out first, in order. */
        final SortedTable<Void> passed = new SortedTable<>(0);

        /** How many of its messages are claimed, delivered or resting. */
        int unsettled;

        /** Null if none is unsettled, or one has gone to rest. */
        @Nullable
        Object holder;

        boolean isOpenTo(Object consumer) {
            return unsettled == 0 || consumer.equals(holder);
        }

        long firstPassed() {
            return passed.seek(0) ? passed.key() : Long.MAX_VALUE;
        }
    }
}
