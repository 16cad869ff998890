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
 * either ready or waiting for its claim, so a delivery costs the same however many there are. Its monitor guards those that are ready.
 */
final class ListenerDispatcher {
    private final Executor executor;
    private final DeliveryControl deliveryControl;

    /** The consumers to look at. One that has had a message goes to the back, so that it starves no other. */
    private final Set<LannerConsumer> ready = new LinkedHashSet<>();

    /** Those whose claims have been answered. They are ready at once, or else after giving their messages back. */
    private final Deque<LannerConsumer> answered = new ArrayDeque<>();

    private boolean running;
    private boolean inListener;
    private boolean releasing;

    ListenerDispatcher(Executor executor, DeliveryControl deliveryControl) {
        this.executor = executor;
        this.deliveryControl = deliveryControl;
    }

    /** Has a consumer looked at. */
    synchronized void add(LannerConsumer consumer) {
        makeReady(consumer);
        wake();
    }

    /** Lets go of a consumer that has been closed. */
    synchronized void remove(LannerConsumer consumer) {
        ready.remove(consumer);
        answered.remove(consumer);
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
        releaseMessages();
    }

    synchronized void wake() {
        if (!running && !(ready.isEmpty() && answered.isEmpty())) {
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
        LannerConsumer consumer = beginDelivery();
        if (consumer == null) {
            return false;
        }
        try {
            if (consumer.hasListener() && consumer.claimForListener()) {
                deliverTo(consumer);
            }
            return true;
        } finally {
            deliveryControl.endDelivery();
        }
    }

    /** Begins a delivery and returns the next consumer, or else ends the run. */
    private synchronized @Nullable LannerConsumer beginDelivery() {
        running = !(ready.isEmpty() && answered.isEmpty()) && deliveryControl.beginDelivery();
        if (!running) {
            return null;
        }
        if (!answered.isEmpty()) {
            return answered.remove();
        }
        Iterator<LannerConsumer> first = ready.iterator();
        LannerConsumer consumer = first.next();
        first.remove();
        return consumer;
    }

    private void deliverTo(LannerConsumer consumer) {
        if (enterListener()) {
            releaseMessages();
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
        makeReady(consumer);
    }

    private void makeReady(LannerConsumer consumer) {
        if (consumer.hasListener()) {
            ready.add(consumer);
        }
    }

    /** A session that is busy holds no message back from others. Giving one back can answer another of its consumers. */
    private void releaseMessages() {
        synchronized (this) {
            if (releasing) {
                return;
            }
            releasing = true;
        }
        for (LannerConsumer consumer = nextToRelease(); consumer != null; consumer = nextToRelease()) {
            consumer.releaseAtOnce();
            add(consumer);
        }
    }

    private synchronized @Nullable LannerConsumer nextToRelease() {
        LannerConsumer consumer = inListener ? answered.poll() : null;
        releasing = consumer != null;
        if (consumer != null) {
            ready.remove(consumer);
        }
        return consumer;
    }
}
