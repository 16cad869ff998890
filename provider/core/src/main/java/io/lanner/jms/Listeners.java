package io.lanner.jms;

import java.util.List;
import java.util.concurrent.Executor;

/** Runs a session's message listeners one at a time, on a thread that it has only while there are messages. */
final class Listeners {
    private final Executor executor;
    private final Gate gate;
    private final List<LannerConsumer> consumers;

    /** Where the next round starts, so that a busy consumer does not starve the others. The runner's own. */
    private int turn;

    private boolean running;
    private boolean again;

    Listeners(Executor executor, Gate gate, List<LannerConsumer> consumers) {
        this.executor = executor;
        this.gate = gate;
        this.consumers = consumers;
    }

    /** Has the consumers looked at. It does not block, so the queue manager's threads may call it. */
    synchronized void wake() {
        if (running) {
            again = true;
        } else if (consumers.stream().anyMatch(LannerConsumer::hasListener)) {
            executor.execute(this::run);
            running = true;
        }
    }

    private void run() {
        boolean more = true;
        try {
            while (more) {
                more = deliverOne() || takeAgain();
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

    private synchronized boolean takeAgain() {
        running = again;
        again = false;
        return running;
    }

    private boolean deliverOne() {
        if (!gate.enter()) {
            return false;
        }
        try {
            List<LannerConsumer> round = List.copyOf(consumers);
            for (int i = 0; i < round.size(); i++) {
                int index = (turn + i) % round.size();
                LannerConsumer consumer = round.get(index);
                if (consumer.hasListener() && consumer.claimForListener()) {
                    turn = index + 1;
                    releaseAllBut(consumer, round);
                    consumer.deliverToListener();
                    return true;
                }
            }
            return false;
        } finally {
            gate.leave();
        }
    }

    /** A session that is busy holds no message back from other sessions. */
    private static void releaseAllBut(LannerConsumer busy, List<LannerConsumer> round) {
        for (LannerConsumer consumer : round) {
            if (!consumer.equals(busy) && consumer.hasListener()) {
                consumer.release();
            }
        }
    }
}
