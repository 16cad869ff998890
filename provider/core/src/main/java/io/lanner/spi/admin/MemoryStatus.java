package io.lanner.spi.admin;

import java.util.List;
import java.util.stream.Stream;

/**
 * One pool of a queue manager's memory.
 *
 * @param pool a word for it
 * @param purpose what it is for, in words
 * @param remedy what to do when a holder has its share
 * @param holders the largest, and the largest of those first
 */
public record MemoryStatus(
        String pool, String purpose, String remedy, long limitBytes, long usedBytes, List<Holder> holders) {

    /**
     * A queue or a connection.
     *
     * @param isFull whether it has its share, or nearly
     */
    public record Holder(String name, long bytes, boolean isFull) {}

    public MemoryStatus withoutHolders() {
        return new MemoryStatus(pool, purpose, remedy, limitBytes, usedBytes, List.of());
    }

    /** Tells of the holders that are being refused, or soon will be. */
    public Stream<String> warnings() {
        return holders.stream()
                .filter(Holder::isFull)
                .map(holder -> "There is little or no more memory for " + holder.name() + ", which holds "
                        + holder.bytes() / 1024 + " KB of the " + limitBytes / 1024 + " KB for " + purpose + ". "
                        + remedy);
    }
}
