package io.lanner.srmp;

import io.lanner.net.transport.Timers;
import io.lanner.srmp.format.Post;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.Date;

/**
 * Takes a post's times from its sender's clock to this machine's. SRMP says only when a message was first sent, and not how
 * long it has waited since, so Lanner also gives its clock in HTTP's {@code Date}.
 */
@SuppressWarnings("JavaUtilDate") // Netty's formatter takes nothing else.
final class PostDates {
    /** A date is rounded down, and so shows a clock as up to this much further behind than it is. */
    private static final long ROUNDING_MS = 1000;

    /** So does the request's time on its way, which HTTP gives no means to measure. */
    private static final long TRAVEL_MS = 250;

    private PostDates() {}

    static void stamp(HttpRequest request, Post post) {
        if (post.message().hasTimers()) {
            request.headers().set(HttpHeaderNames.DATE, DateFormatter.format(new Date()));
        }
    }

    /** Takes when the request's head came. With no date, only a message from the future shows that the clocks differ. */
    static Post byOwnClock(Post post, HttpRequest request, long beganMs) {
        Date date = DateFormatter.parseHttpDate(request.headers().get(HttpHeaderNames.DATE, ""));
        long skewMs = date != null
                ? beganMs - date.getTime()
                : Math.min(0, beganMs - post.message().timestamp());
        long toleranceMs = Timers.toleranceMs(post.message(), beganMs - skewMs);
        boolean agree = skewMs >= -toleranceMs && skewMs <= ROUNDING_MS + Math.max(TRAVEL_MS, toleranceMs);
        return agree ? post : post.with(post.message().shifted(skewMs));
    }
}
