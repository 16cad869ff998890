package io.lanner.spi.admin;

import java.util.Map;

/**
 * The files that make a store as it was at one moment.
 *
 * @param beginnings the names of the store's files that belong to it, and how many bytes of each
 * @param contents the files that a copy needs besides
 */
public record Snapshot(Map<String, Long> beginnings, Map<String, byte[]> contents) {
    /** Returns how much there is to copy. */
    public long bytes() {
        return beginnings.values().stream().mapToLong(Long::longValue).sum();
    }
}
