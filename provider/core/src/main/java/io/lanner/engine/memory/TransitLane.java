package io.lanner.engine.memory;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The part of the {@link TransitBudget} for messages of one direction and one range of sizes. */
final class TransitLane {
    /** A holder that has something in a lane leaves this part of it to others. */
    private static final int OTHERS_PART = 4;

    /** Slow messages may have this part of its capacity in addition. */
    private static final int SLOW_PART = 2;

    private final long capacityBytes;
    private final Map<TransitHolder, Long> held = new HashMap<>();
    private long usedBytes;

    /** What slow messages hold that have let others pass. */
    private long slowBytes;

    /** Those who wait for what others hold. It is replaced as a whole, since it is read without the lock. */
    private volatile Set<TransitHolder> waiters = Set.of();

    private Set<TransitHolder> nextWaiters = new HashSet<>();

    TransitLane(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    boolean isEmpty() {
        return usedBytes == 0;
    }

    /** One message may be larger than the lane, if it has that to itself. */
    boolean hasRoomFor(long bytes) {
        return isEmpty() || usedBytes + bytes <= capacityBytes;
    }

    boolean isWithinShare(TransitHolder holder, long bytes) {
        Long has = held.get(holder);
        return has == null || has + bytes <= capacityBytes - capacityBytes / OTHERS_PART;
    }

    void add(TransitHolder holder, long bytes) {
        usedBytes += bytes;
        held.merge(holder, bytes, (had, more) -> had + more == 0 ? null : had + more);
    }

    /** Counts a message apart as slow, unless slow ones have their part already. One alone may be larger than that. */
    boolean moveToSlow(TransitHolder holder, long bytes) {
        if (slowBytes > 0 && slowBytes + bytes > capacityBytes / SLOW_PART) {
            return false;
        }
        add(holder, -bytes);
        slowBytes += bytes;
        return true;
    }

    void removeSlow(long bytes) {
        slowBytes -= bytes;
    }

    /** Notes a waiter, which shows at the next {@link #publishWaiters}. */
    void addWaiter(TransitHolder holder) {
        nextWaiters.add(holder);
    }

    void publishWaiters() {
        if (!waiters.isEmpty() || !nextWaiters.isEmpty()) {
            waiters = nextWaiters.isEmpty() ? Set.of() : nextWaiters;
            nextWaiters = new HashSet<>();
        }
    }

    /** Needs no lock. */
    boolean hasWaiterBesides(TransitHolder holder) {
        Set<TransitHolder> now = waiters;
        return now.size() > (now.contains(holder) ? 1 : 0);
    }
}
