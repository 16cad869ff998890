package io.lanner.testing;

import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/** Random ids that are the same in every run. */
public final class SeededIds {
    private SeededIds() {}

    public static Supplier<UUID> from(long seed) {
        Random random = new Random(seed);
        return () -> new UUID(random.nextLong(), random.nextLong());
    }
}
