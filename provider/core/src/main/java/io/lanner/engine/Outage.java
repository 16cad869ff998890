package io.lanner.engine;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a poison message from an outage. When several different messages keep failing with no success between, the
 * fault lies with the consumer or what it depends on. The queue then slows to one probing consumer, and failures stop
 * counting toward the delivery limit, until something succeeds.
 */
final class Outage {
    private static final Logger LOG = System.getLogger(Outage.class.getName());

    private static final int SEVERAL_MESSAGES = 3;

    /** Rolling a batch back once or twice is no outage. */
    private static final int KEEPS_FAILING = 3;

    private static final long PROBE_INTERVAL_MS = 250;

    private static final int MAX_TRIED = 10_000;

    private final Queue queue;

    /** The ids of the messages that have kept failing since the last success. */
    private final Set<Long> suspects = new HashSet<>();

    /** The ids of the first few that have failed at all since then. */
    private final Set<Long> failing = new HashSet<>();

    /** What the prober has taken and not yet settled. It may take a whole batch. */
    private final Set<Entry> probes = new HashSet<>();

    /** The ids of those that have been returned to the backlog, and have not failed again. */
    private final Set<Long> inTurn = new HashSet<>();

    private @Nullable Object prober;
    private long nextProbeMs;

    Outage(Queue queue) {
        this.queue = queue;
    }

    boolean isOn() {
        return suspects.size() >= SEVERAL_MESSAGES;
    }

    boolean admits(Reader reader, long nowMs) {
        return !isOn() || (probes.isEmpty() ? nowMs >= nextProbeMs : reader.consumer.equals(prober));
    }

    /** Returns when the queue must look again for a reader to probe with. */
    long nextProbeMs(long nowMs) {
        return isOn() && nextProbeMs > nowMs ? nextProbeMs : Long.MAX_VALUE;
    }

    /** Takes a message whose rest is over. In an outage it waits until the others have had their turn. */
    void retry(Entry entry) {
        if (!takesTurns()) {
            queue.backlog.add(entry);
            return;
        }
        // Kept out of the backlog, so that untried messages go first and a run of bad ones does not hold up the good.
        queue.retries.joinLine(entry);
        if (queue.retries.lineLength() > MAX_TRIED) {
            offerNextInTurn();
        }
    }

    /** Tells whether a message in the backlog must wait for its turn, as it was tried before the outage began. */
    boolean isOutOfTurn(Entry entry) {
        return takesTurns() && entry.deliveries > 0 && !inTurn.contains(entry.id);
    }

    /** Returns the message that was tried longest ago to the backlog, and tells whether there was one. */
    boolean offerNextInTurn() {
        if (queue.retries.lineLength() == 0) {
            return false;
        }
        Entry entry = queue.retries.takeFirstInLine();
        inTurn.add(entry.id);
        queue.backlog.add(entry);
        return true;
    }

    void claimed(Reader reader, Entry entry) {
        if (isOn()) {
            prober = reader.consumer;
            probes.add(entry);
        }
    }

    /** Notes that a claim ended with neither success nor failure. */
    void released(Entry entry) {
        if (isOn()) {
            probes.remove(entry);
        }
    }

    void succeeded() {
        if (failing.isEmpty()) {
            return;
        }
        if (isOn()) {
            LOG.log(Level.INFO, "Queue " + queue.address + " delivered a message, and is back to full speed.");
        }
        failing.clear();
        suspects.clear();
        probes.clear();
        prober = null;
        nextProbeMs = 0;
        while (queue.retries.lineLength() > 0) {
            queue.backlog.add(queue.retries.takeFirstInLine());
        }
        inTurn.clear();
    }

    /** Notes a failed delivery, and tells whether it counts toward the limit. */
    boolean failed(Entry entry, long nowMs) {
        if (isOn()) {
            inTurn.remove(entry.id);
            if (probes.remove(entry)) {
                nextProbeMs = nowMs + Math.min(PROBE_INTERVAL_MS, Math.max(1, queue.settings.retryDelayMs));
            }
            return false;
        }
        if (failing.size() < SEVERAL_MESSAGES) {
            failing.add(entry.id);
        }
        int strikes = entry.strikes + 1;
        if (queue.settings.exhausts(entry, strikes)) {
            // A low limit can be reached before the others have had time to keep failing.
            suspects.addAll(failing);
        } else if (strikes >= KEEPS_FAILING) {
            suspects.add(entry.id);
        }
        if (isOn()) {
            LOG.log(
                    Level.WARNING,
                    "Every delivery from queue " + queue.address + " is failing. Until one succeeds, it"
                            + " tries one message at a time and dead-letters none.");
        }
        return !isOn();
    }

    private boolean takesTurns() {
        return isOn() && !queue.keepsOrder();
    }
}
