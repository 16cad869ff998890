package io.lanner.net.flow;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Ends the calls that must not wait long for a manager that is away. A link can be silent for three heartbeats before it counts as
 * lost, and a short cut should not show at all. So these calls wait while the manager answers anything, and otherwise for a
 * moment from when it fell silent. Its client's loop owns it.
 */
public final class SilenceWatch {
    /** For a call that loses nothing by ending early. */
    public static final long BRIEF_MS = 500;

    /** For a close that would leave sends or acknowledgments undone. */
    public static final long LONGER_MS = 2000;

    private static final long TICK_MS = 50;
    private static final long MAX_ROUND_TRIP_MS = 2500;

    private record Waiter(CompletableFuture<?> result, long patienceMs, Runnable giveUp) {}

    private final EventLoop loop;
    private final LongSupplier reads;
    private final Runnable ping;
    private List<Waiter> waiters = new ArrayList<>();
    private long lastReads;
    private boolean ticking;

    /** Whether there is reason to expect something of the manager: it has been pinged, or the connection is lost. */
    private boolean expecting;

    /** Counted in ticks, so that a pause of this JVM is not held against the manager. */
    private long silentMs;

    /** The shorter of the last two, since one may have met a pause. */
    private long roundTripMs;

    private long lastRoundTripMs = Long.MAX_VALUE;

    /** @param reads changes whenever anything has come from the manager */
    public SilenceWatch(EventLoop loop, LongSupplier reads, Runnable ping) {
        this.loop = loop;
        this.reads = reads;
        this.ping = ping;
    }

    /** Runs a task if a result is still missing when the manager has been silent for so long, which may be now. */
    public void add(CompletableFuture<?> result, long patienceMs, Runnable giveUp) {
        listen();
        Waiter waiter = new Waiter(result, patienceMs, giveUp);
        if (!endsNow(waiter)) {
            waiters.add(waiter);
            tickLater();
        }
    }

    public void connectionLost() {
        listen();
        expecting = true;
        tickLater();
    }

    /** Hears how long a call took that the manager answers at once. A slow link is given that much longer. */
    public void measured(long elapsedNs) {
        long ms = Math.min(MAX_ROUND_TRIP_MS, NANOSECONDS.toMillis(elapsedNs));
        roundTripMs = Math.min(ms, lastRoundTripMs);
        lastRoundTripMs = ms;
    }

    /** Tells whether anything has come since it last asked. */
    private boolean listen() {
        long now = reads.getAsLong();
        boolean heard = now != lastReads;
        if (heard) {
            lastReads = now;
            expecting = false;
            silentMs = 0;
        }
        return heard;
    }

    private void tick() {
        ticking = false;
        boolean heard = listen();
        silentMs += expecting ? TICK_MS : 0;
        List<Waiter> due = waiters;
        waiters = new ArrayList<>();
        for (Waiter waiter : due) {
            if (!endsNow(waiter)) {
                waiters.add(waiter);
            }
        }
        if (!heard && !expecting && !waiters.isEmpty()) {
            expecting = true;
            ping.run();
        }
        if (!waiters.isEmpty() || (expecting && !hasWaited(LONGER_MS))) {
            tickLater();
        }
    }

    private boolean endsNow(Waiter waiter) {
        if (waiter.result().isDone()) {
            return true;
        }
        if (!hasWaited(waiter.patienceMs())) {
            return false;
        }
        waiter.giveUp().run();
        return true;
    }

    private boolean hasWaited(long patienceMs) {
        return silentMs >= patienceMs + 2 * roundTripMs;
    }

    private void tickLater() {
        if (!ticking && !loop.isShuttingDown()) {
            ticking = true;
            var unused = loop.schedule(this::tick, TICK_MS, MILLISECONDS);
        }
    }
}
