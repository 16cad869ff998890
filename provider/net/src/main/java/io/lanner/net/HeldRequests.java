package io.lanner.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.Claim;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The requests that wait for a link to serve, in order, each until its patience runs out. Its link's loop owns it. */
final class HeldRequests {
    private final EventLoop loop;
    private final Duration timeout;
    private final Supplier<MessageQueueException> problem;
    private final Map<Request<?>, Optional<Future<?>>> alarms = new LinkedHashMap<>();

    HeldRequests(EventLoop loop, Duration timeout, Supplier<MessageQueueException> problem) {
        this.loop = loop;
        this.timeout = timeout;
        this.problem = problem;
    }

    void add(Request<?> request) {
        long patienceMs = request.hold(timeout);
        alarms.put(
                request,
                patienceMs == Claim.FOREVER
                        ? Optional.empty()
                        : Optional.of(loop.schedule(() -> expire(request), patienceMs, MILLISECONDS)));
    }

    List<Request<?>> takeAll() {
        return take(request -> true);
    }

    List<Request<?>> take(Predicate<Request<?>> which) {
        List<Request<?>> taken = alarms.keySet().stream().filter(which).toList();
        taken.forEach(this::remove);
        return taken;
    }

    /** Takes a request out, and tells whether it was here. */
    boolean remove(Request<?> request) {
        Optional<Future<?>> alarm = alarms.getOrDefault(request, Optional.empty());
        alarm.ifPresent(set -> set.cancel(false));
        return alarms.keySet().remove(request);
    }

    void giveUpCalls(MessageQueueException why) {
        take(request -> !request.outwaitsRefusal()).forEach(request -> request.giveUp(why));
    }

    private void expire(Request<?> request) {
        alarms.remove(request);
        MessageQueueException cause = problem.get();
        request.expire(new UnreachableException(
                "The queue manager was not reached within the URL's timeout of " + timeout.toMillis() + " ms. "
                        + cause.getMessage(),
                cause));
    }
}
