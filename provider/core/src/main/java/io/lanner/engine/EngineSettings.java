package io.lanner.engine;

import io.lanner.spi.Address;
import java.util.Map;

/**
 * A queue manager's limits, and the destinations that it declares at the start.
 *
 * @param memoryLimitBytes the most heap for express messages, and as much again for uncommitted sends
 * @param destinations each declared queue's and topic's properties
 */
public record EngineSettings(
        long maxMessageBytes, long memoryLimitBytes, Map<Address, Map<String, String>> destinations) {
    /** The most that {@code maxMessageBytes} can be set to. */
    public static final long MESSAGE_BYTES_CEILING = 256 << 20;

    private static final long DEFAULT_MAX_MESSAGE_BYTES = 64 << 20;

    public static EngineSettings defaults() {
        return new EngineSettings(
                DEFAULT_MAX_MESSAGE_BYTES, Runtime.getRuntime().maxMemory() / 4, Map.of());
    }
}
