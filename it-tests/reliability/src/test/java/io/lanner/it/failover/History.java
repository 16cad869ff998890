package io.lanner.it.failover;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the clients were told, in a file with a line for each event. Thread-safe. */
final class History implements AutoCloseable {
    /** What became of a message. */
    enum Event {
        CONFIRMED,
        /** Its send failed, saying that the outcome is unknown. */
        IN_DOUBT,
        /** Its send or its transaction failed otherwise. */
        REFUSED,
        /** Its receipt was committed, or it came unmarked with automatic acknowledgment. */
        RECEIVED,
        /** It came marked as redelivered, with automatic acknowledgment. */
        REDELIVERED
    }

    /** One sequence's counts. The last four must be 0. */
    record Verdict(long confirmed, long inDoubt, long repeats, long lost, long doubled, long reordered, long unasked) {
        boolean isClean() {
            return lost + doubled + reordered + unasked == 0;
        }
    }

    private static final String REMARK = "#";

    private final PrintWriter file;
    private final Map<Sequence, Long> moves = new EnumMap<>(Sequence.class);

    History(Path file) throws IOException {
        this.file = new PrintWriter(Files.newBufferedWriter(file), true);
    }

    static Verdict judge(List<String> lines, Sequence sequence) {
        Map<Event, Set<Long>> sent = new EnumMap<>(Event.class);
        Stream.of(Event.values()).forEach(event -> sent.put(event, new HashSet<>()));
        Set<Long> received = new HashSet<>();
        long highest = -1;
        long repeats = 0;
        long doubled = 0;
        long reordered = 0;
        for (String line : lines) {
            String[] words = line.split(" ", -1);
            if (!words[1].equals(sequence.name())) {
                continue;
            }
            Event event = Event.valueOf(words[2]);
            long number = Long.parseLong(words[3]);
            if (event != Event.RECEIVED && event != Event.REDELIVERED) {
                sent.get(event).add(number);
            } else if (received.add(number)) {
                reordered += number < highest ? 1 : 0;
                highest = Math.max(highest, number);
            } else if (event == Event.REDELIVERED) {
                repeats++;
            } else {
                doubled++;
            }
        }
        Set<Long> confirmed = sent.get(Event.CONFIRMED);
        Set<Long> inDoubt = sent.get(Event.IN_DOUBT);
        return new Verdict(
                confirmed.size(),
                inDoubt.size(),
                repeats,
                confirmed.stream().filter(number -> !received.contains(number)).count(),
                doubled,
                reordered,
                received.stream()
                        .filter(number -> !confirmed.contains(number) && !inDoubt.contains(number))
                        .count());
    }

    synchronized void record(Sequence sequence, Event event, long number) {
        file.println(Instant.now() + " " + sequence + " " + event + " " + number);
        if (event == (sequence == Sequence.KEPT ? Event.CONFIRMED : Event.RECEIVED)) {
            moves.put(sequence, number);
        }
    }

    synchronized void remark(String text) {
        file.println(Instant.now() + " " + REMARK + " " + text);
    }

    /** Returns the last message that has come through a sequence, or into the one that keeps them. */
    synchronized long reached(Sequence sequence) {
        return moves.getOrDefault(sequence, -1L);
    }

    @Override
    public synchronized void close() {
        file.close();
    }
}
