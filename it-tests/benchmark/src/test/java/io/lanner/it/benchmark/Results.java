package io.lanner.it.benchmark;

import io.lanner.it.benchmark.load.Figure;
import io.lanner.it.benchmark.provider.Contender;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The outcomes so far, and what follows from them. */
final class Results {
    static final int PEERS_TO_REPEAT = 2;

    /** A peer with less than this share of the best peer's rate in the first round is not repeated. */
    private static final double CONTENDING_SHARE = 0.75;

    private final List<Entry> entries = new ArrayList<>();

    record Entry(Row row, Contender contender, int round, Outcome outcome) {}

    void add(Row row, Contender contender, int round, Outcome outcome) {
        entries.add(new Entry(row, contender, round, outcome));
    }

    List<Row> rows() {
        return entries.stream().map(Entry::row).distinct().toList();
    }

    List<Contender> contenders(Row row) {
        return entries.stream()
                .filter(entry -> entry.row().equals(row))
                .map(Entry::contender)
                .distinct()
                .sorted()
                .toList();
    }

    List<Entry> failures() {
        return entries.stream()
                .filter(entry -> entry.outcome().failure() != null)
                .toList();
    }

    boolean hasFailed(Row row, Contender contender) {
        return runs(row, contender).anyMatch(entry -> entry.outcome().failure() != null);
    }

    Optional<Samples> samples(Row row, Contender contender, Figure figure) {
        List<Double> values = runs(row, contender)
                .map(entry -> entry.outcome().figures().get(figure))
                .filter(Objects::nonNull)
                .toList();
        return values.isEmpty() ? Optional.empty() : Optional.of(new Samples(values));
    }

    /** Returns who is to run a row again. One that has failed is not, so that a hang costs its time once. */
    List<Contender> finalists(Row row) {
        List<Contender> sound = contenders(row).stream()
                .filter(contender -> !hasFailed(row, contender))
                .toList();
        if (!row.hasTarget()) {
            return sound;
        }
        List<Contender> peers = sound.stream()
                .filter(Contender::isPeer)
                .sorted(Comparator.comparingDouble(peer -> -firstRate(row, peer)))
                .limit(PEERS_TO_REPEAT)
                .toList();
        Stream<Contender> close =
                peers.stream().filter(peer -> firstRate(row, peer) >= CONTENDING_SHARE * firstRate(row, peers.get(0)));
        return Stream.concat(sound.stream().filter(contender -> !contender.isPeer()), close)
                .toList();
    }

    /** Returns the peer with the highest median rate, even if it ran only once. */
    Optional<Contender> bestPeer(Row row) {
        return contenders(row).stream()
                .filter(contender -> contender.isPeer() && rates(row, contender).isPresent())
                .max(Comparator.comparingDouble(
                        peer -> rates(row, peer).orElseThrow().median()));
    }

    /** Lanner gets no ratio on a row where any of its runs failed. */
    Optional<Comparison> comparison(Row row) {
        Optional<Samples> lanner = rates(row, Contender.LANNER);
        if (!row.hasTarget() || lanner.isEmpty() || hasFailed(row, Contender.LANNER)) {
            return Optional.empty();
        }
        return bestPeer(row)
                .map(peer ->
                        new Comparison(row, lanner.get(), peer, rates(row, peer).orElseThrow()));
    }

    List<Comparison> comparisons() {
        return rows().stream().map(this::comparison).flatMap(Optional::stream).toList();
    }

    Optional<Samples> rates(Row row, Contender contender) {
        return samples(row, contender, Figure.RATE);
    }

    private double firstRate(Row row, Contender contender) {
        return runs(row, contender)
                .findFirst()
                .orElseThrow()
                .outcome()
                .figures()
                .get(Figure.RATE);
    }

    private Stream<Entry> runs(Row row, Contender contender) {
        return entries.stream().filter(entry -> entry.row().equals(row) && entry.contender() == contender);
    }
}
