package io.lanner.it.backlog;

import java.time.Duration;

/** Time on the clock, and of all the process's threads together. Other work on the machine inflates mainly the first. */
record Cost(long wallMs, long cpuMs) {
    static Cost soFar() {
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        return new Cost(Duration.ofNanos(System.nanoTime()).toMillis(), cpu.toMillis());
    }

    Cost plus(Cost other) {
        return new Cost(wallMs + other.wallMs, cpuMs + other.cpuMs);
    }

    Cost minus(Cost other) {
        return new Cost(wallMs - other.wallMs, cpuMs - other.cpuMs);
    }

    @Override
    public String toString() {
        return "%.1f s (CPU %.1f s)".formatted(wallMs / 1000.0, cpuMs / 1000.0);
    }
}
