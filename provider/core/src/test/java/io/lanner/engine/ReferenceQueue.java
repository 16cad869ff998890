package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A plain model of one queue and its administration queue, written from MSMQ's rules and sharing no code with the engine. */
final class ReferenceQueue {
    static final String NOTHING = "nothing";

    /** A message. Its order is by priority, highest first, and then by commit. */
    static final class Item {
        final String text;
        final int priority;
        final long size;
        final long expiration;
        final boolean recoverable;
        long commit;
        int aborts;
        long restsUntil;
        boolean locked;
        boolean purged;

        Item(String text, int priority, long size, long expiration, boolean recoverable) {
            this.text = text;
            this.priority = priority;
            this.size = size;
            this.expiration = expiration;
            this.recoverable = recoverable;
        }

        long order() {
            return (9L - priority) * 1_000_000 + commit;
        }
    }

    /** An open transaction. */
    static final class Work {
        final List<Item> sends = new ArrayList<>();
        final List<Item> receives = new ArrayList<>();
    }

    /** A cursor is on a message, or before an order. */
    static final class Position {
        long order;
        boolean on;
    }

    final List<Item> items = new ArrayList<>();
    final List<Item> uncommitted = new ArrayList<>();

    /** Each negative acknowledgment, as its class and its text, and whether it is recoverable. */
    final Map<String, Boolean> nacks = new TreeMap<>();

    long quotaBytes = Long.MAX_VALUE;
    long nowMs;
    private long commits;

    long bytes() {
        return Stream.concat(items.stream(), uncommitted.stream())
                .mapToLong(item -> item.size)
                .sum();
    }

    boolean send(Item item, Work work) {
        if (item.size > quotaBytes - bytes()) {
            nack(MessageClass.NACK_Q_EXCEED_QUOTA, item);
            return false;
        }
        if (work == null) {
            arrive(item);
        } else {
            uncommitted.add(item);
            work.sends.add(item);
        }
        return true;
    }

    void commit(Work work) {
        items.removeAll(work.receives);
        uncommitted.removeAll(work.sends);
        work.sends.forEach(this::arrive);
    }

    void abort(Work work) {
        uncommitted.removeAll(work.sends);
        for (Item item : work.receives) {
            item.locked = false;
            item.aborts++;
            item.restsUntil = item.aborts == 1 ? 0 : nowMs + Math.min(30_000, 250L << Math.min(10, item.aborts - 2));
        }
        drop(MessageClass.NACK_Q_PURGED, item -> item.purged);
    }

    void purge() {
        items.forEach(item -> item.purged = true);
        drop(MessageClass.NACK_Q_PURGED, item -> item.purged);
    }

    void expire() {
        drop(MessageClass.NACK_RECEIVE_TIMEOUT, item -> item.expiration != 0 && item.expiration <= nowMs);
    }

    /** Open transactions must have been aborted. */
    void restart() {
        items.removeIf(item -> !item.recoverable);
        items.forEach(item -> item.restsUntil = 0);
        nacks.values().removeIf(recoverable -> !recoverable);
    }

    /** Returns what a consumer gets. */
    Item head() {
        return visible().filter(item -> item.restsUntil <= nowMs).findFirst().orElse(null);
    }

    Item atOrAfter(long order) {
        return visible().filter(item -> item.order() >= order).findFirst().orElse(null);
    }

    Item before(long order) {
        return visible()
                .filter(item -> item.order() < order)
                .reduce((a, b) -> b)
                .orElse(null);
    }

    Item at(long order) {
        return visible().filter(item -> item.order() == order).findFirst().orElse(null);
    }

    /** Receives or peeks at a message, and describes the outcome. */
    String read(Item item, boolean peek, Work work) {
        if (item == null) {
            return NOTHING;
        }
        if (!peek && work == null) {
            items.remove(item);
        } else if (!peek) {
            item.locked = true;
            work.receives.add(item);
        }
        return item.text + " " + item.aborts + " " + item.recoverable;
    }

    String readAt(Position cursor, boolean next, boolean peek, Work work) {
        if (next && !cursor.on) {
            return ErrorCode.MQ_ERROR_ILLEGAL_CURSOR_ACTION.name();
        }
        if (!next && cursor.on && at(cursor.order) == null) {
            return ErrorCode.MQ_ERROR_MESSAGE_ALREADY_RECEIVED.name();
        }
        Item item = atOrAfter(next ? cursor.order + 1 : cursor.order);
        if (item != null) {
            cursor.on = peek;
            cursor.order = peek ? item.order() : item.order() + 1;
        }
        return read(item, peek, work);
    }

    private Stream<Item> visible() {
        return items.stream().filter(item -> !item.locked).sorted(Comparator.comparingLong(Item::order));
    }

    private void arrive(Item item) {
        item.commit = ++commits;
        items.add(item);
    }

    private void drop(MessageClass reason, Predicate<Item> which) {
        for (Item item : List.copyOf(items)) {
            if (!item.locked && which.test(item)) {
                items.remove(item);
                nack(reason, item);
            }
        }
    }

    private void nack(MessageClass reason, Item item) {
        nacks.put(reason.code() + " " + item.text, item.recoverable);
    }
}
