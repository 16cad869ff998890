package io.lanner.it.benchmark;

import io.lanner.it.benchmark.load.Workload;

/**
 * A workload and its place in the report.
 *
 * @param target the ratio to the best peer that Lanner should reach, or 0 if the row is only reported
 */
record Row(String id, Group group, String title, int target, Rivals rivals, Workload workload) {
    boolean hasTarget() {
        return target > 0;
    }
}
