package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.spi.session.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What must become of each message, in plain lists. It knows nothing of retry delays, logs or indexes. */
final class FateModel {
    static final String DEAD = "dead";
    static final String EXPIRED = "expired";
    static final int MAX_DELIVERIES = 5;

    /** How a message has left the queue manager. An express one may also go with the process. */
    enum Fate {
        RECEIVED,
        PURGED,
        EXPIRED,
        ROLLED_BACK,
        ENDED_WITH_THE_PROCESS
    }

    static final class Item {
        final String text;
        final String colour;

        /** Null for none. */
        final String group;

        String queue;
        String origin;
        boolean express;
        long dueMs;
        long expiresMs;
        int failures;

        /** Whether a purge or a deletion has marked it, so that it goes if it comes back. */
        boolean marked;

        /** The transaction that has received it. */
        Work receiver;

        Item(String text, String queue, String colour, String group) {
            this.text = text;
            this.queue = queue;
            this.colour = colour;
            this.group = group;
        }
    }

    /** A local transaction or a branch. */
    static final class Work {
        final Scope scope;
        final List<Item> sends = new ArrayList<>();
        final List<Item> receives = new ArrayList<>();

        /** Whose groups its messages are. Null after a restart. */
        Object session;

        boolean prepared;

        /** Whether a queue that it has sent to has been deleted. */
        boolean doomed;

        Work(Scope scope, Object session) {
            this.scope = scope;
            this.session = session;
        }
    }

    /** All that are in a queue, in the order of their arrival. */
    final List<Item> items = new ArrayList<>();

    final List<Work> works = new ArrayList<>();
    final Map<String, Fate> fates = new HashMap<>();

    /** The rules that this history has come to. */
    final Set<String> rulesMet = new TreeSet<>();

    long nowMs;

    private final Set<String> keepingExpired;

    FateModel(Set<String> keepingExpired) {
        this.keepingExpired = keepingExpired;
    }

    List<Item> in(String queue) {
        return items.stream().filter(item -> item.queue.equals(queue)).toList();
    }

    List<Item> waitingIn(String queue) {
        return in(queue).stream().filter(item -> item.receiver == null).toList();
    }

    /** Returns what a consumer could be given if no retry had to wait and no group were in use. */
    List<Item> readyIn(String queue, String colour) {
        return waitingIn(queue).stream()
                .filter(item -> item.dueMs <= nowMs && (colour == null || colour.equals(item.colour)))
                .toList();
    }

    void commit(Work work) {
        works.remove(work);
        work.receives.forEach(item -> end(item, Fate.RECEIVED));
        for (Item item : work.sends) {
            items.add(item);
            if (item.marked) {
                end(item, Fate.PURGED);
            }
        }
    }

    void rollback(Work work) {
        works.remove(work);
        work.sends.forEach(item -> end(item, Fate.ROLLED_BACK));
        for (Item item : work.receives) {
            item.receiver = null;
            item.failures++;
            if (item.marked) {
                rulesMet.add("purged in delivery");
                end(item, Fate.PURGED);
            } else if (item.failures == MAX_DELIVERIES) {
                rulesMet.add("out of deliveries");
                keep(item, DEAD);
            }
        }
    }

    void expire() {
        for (Item item : List.copyOf(items)) {
            if (item.receiver != null || item.expiresMs == 0 || item.expiresMs > nowMs) {
                continue;
            }
            if (item.failures > 0) {
                rulesMet.add("expired after failing");
                keep(item, DEAD);
            } else if (keepingExpired.contains(item.queue)) {
                rulesMet.add("kept as expired");
                keep(item, EXPIRED);
            } else {
                end(item, Fate.EXPIRED);
            }
        }
    }

    void purge(String queue) {
        waitingIn(queue).forEach(item -> end(item, Fate.PURGED));
        in(queue).forEach(item -> item.marked = true);
    }

    boolean blocksDeletion(String queue, boolean bySending) {
        return works.stream()
                .anyMatch(work -> work.prepared
                        && Stream.concat(work.receives.stream(), bySending ? work.sends.stream() : Stream.empty())
                                .anyMatch(item -> item.queue.equals(queue)));
    }

    /** What transactions still have of it belongs to no queue from now on, not even to a new one of that name. */
    void delete(String queue, boolean doomsSenders) {
        purge(queue);
        for (Work work : works) {
            work.doomed |= doomsSenders && work.sends.stream().anyMatch(item -> item.queue.equals(queue));
            Stream.concat(work.sends.stream(), work.receives.stream())
                    .filter(item -> item.queue.equals(queue))
                    .forEach(item -> {
                        item.marked = true;
                        item.queue = "deleted";
                    });
        }
    }

    void move(Item item, String queue) {
        items.remove(item);
        items.add(item);
        item.queue = queue;
        item.failures = 0;
    }

    void restart() {
        items.stream().filter(item -> item.express).toList().forEach(item -> {
            works.forEach(work -> work.receives.remove(item));
            end(item, Fate.ENDED_WITH_THE_PROCESS);
        });
        for (Work work : List.copyOf(works)) {
            work.session = null;
            // A branch with nothing to store has nothing to recover.
            if (!work.prepared || (work.sends.isEmpty() && work.receives.isEmpty())) {
                rollback(work);
            }
        }
    }

    void end(Item item, Fate fate) {
        items.remove(item);
        assertThat(fates.put(item.text, fate))
                .as("an earlier fate of " + item.text)
                .isNull();
    }

    private void keep(Item item, String queue) {
        item.origin = item.queue;
        item.express = false;
        item.dueMs = 0;
        item.expiresMs = 0;
        move(item, queue);
    }
}
