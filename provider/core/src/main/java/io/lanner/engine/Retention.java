package io.lanner.engine;

import io.lanner.spi.message.Headers;

/**
 * How long dead letters and journal copies are kept. It applies to those that are already there too.
 *
 * @param deadLettersMs 0 for ever
 * @param journalsMs 0 for ever
 */
public record Retention(long deadLettersMs, long journalsMs) {
    public static final Retention FOR_EVER = new Retention(0, 0);

    /** Returns when a copy expires, or 0 for never. */
    long expirationOf(Entry copy) {
        long keptForMs = copy.queue.holdsJournal() ? journalsMs : deadLettersMs;
        return keptForMs == 0 ? 0 : Headers.later(copy.keptMs, keptForMs);
    }
}
