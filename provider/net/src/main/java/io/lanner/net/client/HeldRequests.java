package io.lanner.net.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.UnreachableException;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The requests that wait for a connection, in order, each until its timeout. Its client's loop owns it. */
final class HeldRequests {
    private final EventLoop loop;
    private final Duration timeout;
    private final Supplier<MessageQueueException> problem;
    private final Map<ClientRequest<?>, Future<?>> timers = new LinkedHashMap<>();

    HeldRequests(EventLoop loop, Duration timeout, Supplier<MessageQueueException> problem) {
        this.loop = loop;
        this.timeout = timeout;
        this.problem = problem;
    }

    void add(ClientRequest<?> request) {
        timers.put(request, loop.schedule(() -> expire(request), request.hold(timeout), MILLISECONDS));
    }

    boolean has(Predicate<ClientRequest<?>> which) {
        return !timers.isEmpty() && timers.keySet().stream().anyMatch(which);
    }

    List<ClientRequest<?>> takeAll() {
        return take(request -> true);
    }

    List<ClientRequest<?>> take(Predicate<ClientRequest<?>> which) {
        List<ClientRequest<?>> taken = timers.keySet().stream().filter(which).toList();
        taken.forEach(this::remove);
        return taken;
    }

    /** Takes a request out, and tells whether it was here. */
    boolean remove(ClientRequest<?> request) {
        Future<?> timer = timers.remove(request);
        if (timer != null) {
            timer.cancel(false);
        }
        return timer != null;
    }

    void giveUpCalls(MessageQueueException why) {
        take(request -> !request.waitsThroughRefusal()).forEach(request -> request.giveUp(why));
    }

    private void expire(ClientRequest<?> request) {
        timers.remove(request);
        MessageQueueException cause = problem.get();
        request.giveUp(new UnreachableException(
                "The queue manager was not reached within the URL's timeout of " + timeout.toMillis() + " ms. "
                        + cause.getMessage(),
                cause));
    }
}
