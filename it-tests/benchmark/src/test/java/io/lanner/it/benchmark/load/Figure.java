package io.lanner.it.benchmark.load;

/** What a run can measure. */
public enum Figure {
    RATE("A second"),
    ALLOCATED("Bytes allocated"),
    WRITTEN("Bytes written"),
    CPU("CPU, µs"),
    P50("p50, µs"),
    P99("p99, µs"),
    P999("p99.9, µs"),
    MAX("Longest, µs"),
    RECLAIMED("Files reclaimed"),
    START("To start, ms"),
    FAILOVER("To the next confirmed send, ms"),
    IDLE_THREADS("Idle CPU of Java threads, µs a second"),
    IDLE_PROCESS("Idle CPU of the process, µs a second");

    private final String heading;

    Figure(String heading) {
        this.heading = heading;
    }

    public String heading() {
        return heading;
    }
}
