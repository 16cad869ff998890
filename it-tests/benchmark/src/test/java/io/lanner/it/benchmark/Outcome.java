package io.lanner.it.benchmark;

import io.lanner.it.benchmark.load.Figure;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one run ended: with figures, or with the reason why it has none. */
record Outcome(Map<Figure, Double> figures, @Nullable String failure) {
    static Outcome measured(Map<Figure, Double> figures) {
        return new Outcome(figures, null);
    }

    static Outcome failed(String reason) {
        return new Outcome(Map.of(), reason);
    }

    @Override
    public String toString() {
        if (failure != null) {
            return "FAILED: " + failure;
        }
        return new TreeMap<>(figures)
                .entrySet().stream()
                        .map(entry -> entry.getKey().heading() + ": " + Numbers.figure(entry.getValue()))
                        .collect(Collectors.joining("; "));
    }
}
