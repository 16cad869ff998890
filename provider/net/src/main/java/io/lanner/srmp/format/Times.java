package io.lanner.srmp.format;

import io.lanner.spi.message.Headers;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** SRMP's times, which are whole seconds in UTC, and end in 2038. */
public final class Times {
    private static final long NEVER_SECONDS = Integer.MAX_VALUE;
    private static final DateTimeFormatter FORM =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    private Times() {}

    public static String write(long ms) {
        long seconds = Math.max(0, Math.min(NEVER_SECONDS, ms / 1000));
        return FORM.format(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
    }

    /** Takes 0 for never. It rounds up, so that nothing expires early. */
    static String writeDeadline(long ms) {
        return write(ms == 0 ? Long.MAX_VALUE : Headers.later(ms, 999));
    }

    static long read(Element time) {
        try {
            long seconds = LocalDateTime.parse(time.text(), FORM).toEpochSecond(ZoneOffset.UTC);
            return 1000 * Math.max(0, Math.min(NEVER_SECONDS, seconds));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("<" + time.name + "> is not a time of the form 20260131T235959.", e);
        }
    }

    /** Returns 0 for never, and so no less than a second for any other. */
    static long readDeadline(Element time) {
        long ms = read(time);
        return ms == 1000 * NEVER_SECONDS ? 0 : Math.max(1000, ms);
    }
}
