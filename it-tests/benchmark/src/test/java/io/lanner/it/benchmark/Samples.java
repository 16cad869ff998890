package io.lanner.it.benchmark;

import java.util.List;

/** One figure from each of several runs, in rising order. */
record Samples(List<Double> values) {
    Samples {
        values = values.stream().sorted().toList();
    }

    double median() {
        int size = values.size();
        return (values.get((size - 1) / 2) + values.get(size / 2)) / 2;
    }

    double lowest() {
        return values.get(0);
    }

    double highest() {
        return values.get(values.size() - 1);
    }
}
