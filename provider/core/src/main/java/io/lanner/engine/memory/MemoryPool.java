package io.lanner.engine.memory;

import io.lanner.spi.admin.MemoryStatus;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Memory for one purpose, which its holders share. A holder's share shrinks with the square of what is free. So the first
 * to stall gets about three quarters, and there is still room for a small message after dozens have.
 */
public final class MemoryPool {
    private static final double SHARE_FACTOR = 16;

    /** One message may be as large as all that is free but this part. */
    private static final int LAST_PART = 32;

    /** A holder of this part of the limit is large enough to be named. */
    private static final int LARGE_PART = 256;

    private static final int MOST_NAMED = 10;

    private final HeapBudget budget;
    private final String name;
    private final String purpose;
    private final long limitBytes;
    private final String remedy;

    /** What it may have even when all pools together are at their limit. */
    private final long floorBytes;

    private final Set<MemoryHolder> large = new LinkedHashSet<>();
    private long usedBytes;

    MemoryPool(HeapBudget budget, String name, String purpose, long limitBytes, long floorBytes, String remedy) {
        this.floorBytes = floorBytes;
        this.budget = budget;
        this.name = name;
        this.purpose = purpose;
        this.limitBytes = limitBytes;
        this.remedy = remedy;
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return usedBytes;
    }

    /** Returns what is left within its own limit and that of all pools together. */
    public long freeBytes() {
        return Math.max(0, Math.max(floorBytes - usedBytes, Math.min(limitBytes - usedBytes, budget.freeBytes())));
    }

    /** Tells whether it could take so much at once if it were empty. */
    public boolean couldEverTake(long bytes) {
        return bytes <= limitBytes - limitBytes / LAST_PART;
    }

    /** Returns how much more a holder of so many bytes may take at once, while so many are free. */
    long roomBeside(long heldBytes, long free) {
        long share = (long) (SHARE_FACTOR * free * free / limitBytes);
        return Math.max(0, Math.min(share - heldBytes, free - free / LAST_PART));
    }

    /** Hears that a holder has gone from one amount to another, and by how much that changes what is in use. */
    void changed(MemoryHolder holder, long fromBytes, long toBytes, long poolBytes) {
        usedBytes += poolBytes;
        budget.add(poolBytes);
        long largeBytes = limitBytes / LARGE_PART;
        if (toBytes > largeBytes && fromBytes <= largeBytes) {
            large.add(holder);
        } else if (toBytes <= largeBytes && fromBytes > largeBytes) {
            large.remove(holder);
        }
    }

    /** Says why a holder cannot have so much more. */
    String explain(MemoryHolder holder, long bytes) {
        String allowed = " the " + kb(limitBytes) + " for " + purpose + ". ";
        if (!couldEverTake(bytes)) {
            return "It is too large for" + allowed + remedy;
        }
        Optional<MemoryHolder> largest =
                budget.freeBytes() < limitBytes - usedBytes ? budget.largestHolder() : largestHolder();
        String others = largest.filter(other -> other.bytes() > holder.bytes())
                .map(other -> "The most memory is held by " + other.name() + ", with " + kb(other.bytes()) + ". ")
                .orElse("");
        return "That is because " + holder.name() + " has its share, with " + kb(holder.bytes()) + " of" + allowed
                + others + remedy;
    }

    Optional<MemoryHolder> largestHolder() {
        return large.stream().max(MemoryHolder.BY_BYTES);
    }

    MemoryStatus describe(long otherBytes) {
        return new MemoryStatus(
                name,
                purpose,
                remedy,
                limitBytes,
                usedBytes + otherBytes,
                large.stream()
                        .sorted(MemoryHolder.BY_BYTES.reversed())
                        .limit(MOST_NAMED)
                        .map(holder -> new MemoryStatus.Holder(holder.name(), holder.bytes(), holder.isNearlyFull()))
                        .toList());
    }

    private static String kb(long bytes) {
        return bytes / 1024 + " KB";
    }
}
