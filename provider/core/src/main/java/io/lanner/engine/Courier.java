package io.lanner.engine;

import io.lanner.log.Change;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.support.Backoff;
import io.lanner.support.Causes;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Carries the messages of one link, or for SRMP of one destination, a {@link Flight} at a time: it boards them, stores the flight, transmits it, and settles the
 * answer. Whatever is sent meanwhile goes with the next, so flights grow with the load.
 */
final class Courier {

    private static final Comparator<Outgoing> MOST_URGENT_FIRST = Comparator.<Outgoing>comparingInt(
                    outgoing -> -outgoing.basePriority)
            .thenComparingLong(outgoing -> outgoing.queue.backlog.atOrAfter(0));

    private record Crossing(Flight flight, Link.Passage passage) {}

    final Link link;

    private final Engine engine;
    private final Guard guard;
    private final UUID stream = UUID.randomUUID();

    /** Those that may have messages to send. */
    private final Set<Outgoing> ready = new LinkedHashSet<>();

    private @Nullable Crossing crossing;
    private long lastNumber;

    /** Whether a step is under way, which will call {@link #carryOn} when it is done. */
    private boolean busy = true;

    private final Backoff pauses = newPauses();
    private String failure = "";

    Courier(Engine engine, Link link) {
        this.engine = engine;
        this.guard = engine.guard;
        this.link = link;
    }

    static Backoff newPauses() {
        return new Backoff(25, 2000);
    }

    void restore(Flight unanswered) {
        crossing = new Crossing(unanswered, link.passage(unanswered, true));
    }

    void start() {

        carryOn();
    }

    /** Has an outgoing queue looked at. */
    void offer(Outgoing outgoing) {
        ready.add(outgoing);
        wake();
    }

    void wake() {
        if (!busy && link.isUp()) {
            busy = true;
            // Not now: the rest of the unit of work that is being applied belongs in the same flight.
            guard.atEnd(this::carryOn);
        }
    }

    Optional<String> problem() {
        return Optional.of(link.isUp() ? failure : link.problem()).filter(text -> !text.isEmpty());
    }

    private void carryOn() {
        busy = link.isUp();
        if (!busy) {
            return;
        }
        if (crossing != null) {
            transmit(crossing);
        } else {
            depart(board());
        }
    }

    private SortedMap<Integer, Entry> board() {
        ready.removeIf(outgoing -> outgoing.queue.backlog.isEmpty());
        PriorityQueue<Outgoing> order = new PriorityQueue<>(MOST_URGENT_FIRST);
        ready.stream().filter(Outgoing::mayLeave).forEach(order::add);
        SortedMap<Integer, Entry> entries = new TreeMap<>();
        long nowMs = guard.steadyMs();
        long bytes = 0;
        for (int looked = 0; looked < TransferBatch.MAX_TRANSFERS && !order.isEmpty(); looked++) {
            Outgoing outgoing = order.remove();
            Queue queue = outgoing.queue;
            Entry entry = queue.backlog.get(queue.backlog.atOrAfter(0));
            if (!entries.isEmpty() && bytes + entry.size > TransferBatch.MAX_BYTES) {
                break;
            }
            queue.backlog.remove(entry);
            if (queue.lossOf(entry, nowMs) != null) {
                engine.discards.lose(entry);
            } else {
                queue.locked.insert(entry.place());
                entries.put(entries.size(), entry);
                bytes += entry.size;
            }
            if (!queue.backlog.isEmpty()) {
                order.add(outgoing);
            }
        }
        if (entries.isEmpty() && !order.isEmpty()) {
            guard.soon(this::wake);
        }
        return entries;
    }

    private void depart(SortedMap<Integer, Entry> entries) {
        if (entries.isEmpty()) {
            busy = false;
            return;
        }
        // From the clock, so that a virtual machine that is rolled back does not use a number again.
        lastNumber = Math.max(lastNumber + 1, guard.nowMs() * 1000);
        boolean stored = entries.values().stream().anyMatch(entry -> entry.is(Entry.STORED));
        Flight boarded = new Flight(stored ? engine.ids.next() : 0, link.name, stream, lastNumber, entries);
        Change change = stored
                ? new Change().put(Records.key(boarded.recordId()), NetworkRecords.flight(boarded))
                : new Change();
        Runnable recorded = () -> {
            crossing = new Crossing(boarded, link.passage(boarded, false));
            carryOn();
        };
        Runnable refused = () -> {
            entries.values().forEach(engine.ledger::giveBack);
            entries.values().forEach(entry -> engine.dispatcher.dispatch(entry.queue));
            pause("The store has no room to record what is sent to peer " + link.name + ".");
        };
        Futures.forget(engine.storage.write(change, recorded, refused));
    }

    private void transmit(Crossing current) {
        var unused = current.passage()
                .attempt()
                .whenComplete((rejections, error) -> guard.run(() -> {
                    if (error == null) {
                        settle(current, rejections);
                        return;
                    }
                    if (current.passage().hasAdvanced()) {
                        pauses.reset();
                    }
                    pause("Peer " + link.name + " has not confirmed what is in transit. "
                            + Causes.of(error).getMessage());
                }));
    }

    /** The next flight waits until this is stored: once the next hop has seen that, it no longer knows this one. */
    private void settle(Crossing answered, List<TransferBatch.Rejection> rejections) {
        Landing landing = new Landing(engine, answered.flight(), rejections);
        Runnable stored = () -> {
            answered.passage().landed();
            crossing = null;
            failure = "";
            pauses.reset();
            landing.apply().forEach(this::rest);
            guard.atEnd(this::carryOn);
        };
        Runnable refused = () -> {
            landing.withdraw();

            pause("The store has no room for the dead letters and notices of messages to peer " + link.name + ".");
        };
        Futures.forget(landing.commit(stored, refused));
    }

    /** Lets other destinations pass one that the next hop has no room for. */
    private void rest(Outgoing outgoing) {
        outgoing.resting = true;
        guard.after(outgoing.rests.nextMs(), () -> {
            outgoing.resting = false;
            engine.dispatcher.dispatch(outgoing.queue);
        });
    }

    private void pause(String why) {
        failure = why;
        guard.after(pauses.nextMs(), this::carryOn);
    }
}
