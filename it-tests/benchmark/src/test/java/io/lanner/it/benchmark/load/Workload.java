package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import java.util.Map;

/** Runs once, in a JVM that then ends, and throws unless every message arrived as it was sent. */
public interface Workload {
    Map<Figure, Double> run(RunSettings run) throws Exception;
}
