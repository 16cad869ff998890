package io.lanner.jms.session;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs a session's message listeners one at a time, on a thread that it has only while there are messages. Each consumer is
 * either in line or waiting for its claim, so a delivery costs the same however many there are. Its monitor guards the line.
 */
final class Listeners {
    private final Executor executor;
    private final Gate gate;

    /** The consumers to look at. One that has had a message goes to the back, so that it starves no other. */
    private final Set<LannerConsumer> line = new LinkedHashSet<>();

    /** Those whose claims have been answered. They join the line at once, or else after giving their messages back. */
    private final Deque<LannerConsumer> answered = new ArrayDeque<>();

    private boolean running;
    private boolean inListener;
    private boolean givingBack;

    Listeners(Executor executor, Gate gate) {
        this.executor = executor;
        this.gate = gate;
    }

    /** Has a consumer looked at. */
    synchronized void add(LannerConsumer consumer) {
        line.add(consumer);
        wake();
    }

    /** Hears that a consumer's claim has ended. It does not block, so the queue manager's threads may call it. */
    void answered(LannerConsumer consumer) {
        synchronized (this) {
            answered.add(consumer);
            if (!inListener) {
                wake();
                return;
            }
        }
        giveBack();
    }

    synchronized void wake() {
        if (!running && !(line.isEmpty() && answered.isEmpty())) {
            executor.execute(this::run);
            running = true;
        }
    }

    private void run() {
        boolean more = true;
        try {
            while (more) {
                more = deliverOne();
            }
        } finally {
            if (more) {
                restart();
            }
        }
    }

    /** Carries on in another thread after a listener has thrown an {@code Error}. */
    private synchronized void restart() {
        running = false;
        wake();
    }

    private boolean deliverOne() {
        LannerConsumer consumer = enter();
        if (consumer == null) {
            return false;
        }
        try {
            if (consumer.hasListener() && consumer.claimForListener()) {
                deliverTo(consumer);
            }
            return true;
        } finally {
            gate.leave();
        }
    }

    /** Enters the gate and returns the next consumer, or else ends the run. */
    private synchronized @Nullable LannerConsumer enter() {
        running = !(line.isEmpty() && answered.isEmpty()) && gate.enter();
        if (!running) {
            return null;
        }
        if (!answered.isEmpty()) {
            return answered.remove();
        }
        Iterator<LannerConsumer> first = line.iterator();
        LannerConsumer consumer = first.next();
        first.remove();
        return consumer;
    }

    private void deliverTo(LannerConsumer consumer) {
        if (enterListener()) {
            giveBack();
        }
        try {
            consumer.deliverToListener();
        } finally {
            leaveListener(consumer);
        }
    }

    /** Tells whether other consumers hold messages. */
    private synchronized boolean enterListener() {
        inListener = true;
        return !answered.isEmpty();
    }

    private synchronized void leaveListener(LannerConsumer consumer) {
        inListener = false;
        line.add(consumer);
    }

    /** A session that is busy holds no message back from others. Giving one back can answer another of its consumers. */
    private void giveBack() {
        synchronized (this) {
            if (givingBack) {
                return;
            }
            givingBack = true;
        }
        for (LannerConsumer consumer = nextToGiveBack(); consumer != null; consumer = nextToGiveBack()) {
            consumer.releaseAtOnce();
            add(consumer);
        }
    }

    private synchronized @Nullable LannerConsumer nextToGiveBack() {
        LannerConsumer consumer = inListener ? answered.poll() : null;
        givingBack = consumer != null;
        if (consumer != null) {
            line.remove(consumer);
        }
        return consumer;
    }
}
