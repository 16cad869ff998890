package io.lanner.spi.session;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** What a consumer threw, as a dead letter tells it. The text is cut to a length, since the manager keeps it. */
public record Failure(String text) {
    private static final int MAX_PART_LENGTH = 500;
    private static final String CAUSED_BY = "; caused by ";

    public Failure {
        text = cut(text, 2 * MAX_PART_LENGTH + CAUSED_BY.length());
    }

    /** Gives the exception's class and message, and those of its root cause. */
    public static Failure of(Throwable thrown) {
        Throwable own = thrown;
        Throwable root = thrown;
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable next = thrown; next != null && seen.add(next); next = next.getCause()) {
            // A container wraps what a bean throws.
            own = own.getClass().getName().startsWith("jakarta.ejb.") ? next : own;
            root = next;
        }
        return new Failure(describe(own) + (root.equals(own) ? "" : CAUSED_BY + describe(root)));
    }

    private static String describe(Throwable thrown) {
        String message = thrown.getMessage();
        return cut(thrown.getClass().getName() + (message == null ? "" : ": " + message), MAX_PART_LENGTH);
    }

    private static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        int end = length - "...".length();
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }
}
