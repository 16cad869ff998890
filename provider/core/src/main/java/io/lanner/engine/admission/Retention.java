package io.lanner.engine.admission;

import io.lanner.engine.queue.Queue;

/**
 * How long dead letters and journal copies are kept. It applies to those that are already there too.
 *
 * @param deadLettersMs 0 for ever
 * @param journalsMs 0 for ever
 */
public record Retention(long deadLettersMs, long journalsMs) {
    public static final Retention FOR_EVER = new Retention(0, 0);

    long of(Queue queue) {
        return queue.holdsJournal() ? journalsMs : deadLettersMs;
    }
}
