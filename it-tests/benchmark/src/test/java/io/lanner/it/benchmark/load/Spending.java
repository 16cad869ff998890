package io.lanner.it.benchmark.load;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/**
 * What this JVM has used.
 *
 * @param allocatedBytes on the heap, by the threads that are still alive
 * @param writtenBytes of Linux's page cache that it has made dirty, or NaN on other systems. Linux counts a whole
 *     piece of cache each time, and a piece can be far larger than what then goes to the disk.
 * @param threadsCpuNs of the Java threads other than the caller, so without the collector and the compilers
 */
record Spending(long allocatedBytes, double writtenBytes, long processCpuNs, long threadsCpuNs) {
    private static final Path IO_COUNTERS = Path.of("/proc/self/io");
    private static final String WRITTEN = "write_bytes:";

    static Spending soFar() throws IOException {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long caller = Thread.currentThread().getId();
        long[] others = LongStream.of(threads.getAllThreadIds())
                .filter(id -> id != caller)
                .toArray();
        return new Spending(
                sum(threads.getThreadAllocatedBytes(others)),
                written(),
                system.getProcessCpuTime(),
                sum(threads.getThreadCpuTime(others)));
    }

    Spending since(Spending before) {
        return new Spending(
                allocatedBytes - before.allocatedBytes,
                writtenBytes - before.writtenBytes,
                processCpuNs - before.processCpuNs,
                threadsCpuNs - before.threadsCpuNs);
    }

    /** A thread that has just ended reports -1. */
    private static long sum(long[] byThread) {
        return LongStream.of(byThread).filter(value -> value > 0).sum();
    }

    private static double written() throws IOException {
        if (!Files.exists(IO_COUNTERS)) {
            return Double.NaN;
        }
        return Files.readAllLines(IO_COUNTERS).stream()
                .filter(line -> line.startsWith(WRITTEN))
                .mapToDouble(line -> Double.parseDouble(line.substring(WRITTEN.length())))
                .sum();
    }
}
