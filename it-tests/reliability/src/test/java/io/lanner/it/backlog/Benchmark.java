package io.lanner.it.backlog;

import java.io.IOException;
import java.nio.file.Path;

/** Times a backlog of one million messages against Artemis, and one of ten million against that. It needs 12 GB of disk. */
final class Benchmark {
    private static final int MILLION = 1_000_000;
    private static final String LANNER = "io.lanner.it.backlog.LannerBroker";
    private static final String ARTEMIS = "io.lanner.it.backlog.ArtemisBroker";

    private Benchmark() {}

    /** Takes a directory to work in, and Artemis's heap. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[0]);
        Cost small = measure(LANNER, MILLION, "128m", directory);
        Cost large = measure(LANNER, 10 * MILLION, "512m", directory);
        Cost artemis = measure(ARTEMIS, MILLION, arguments[1], directory);
        compare("Lanner to Artemis, where the target is at most 0.5", small, artemis);
        compare("Ten million to one million, where linear is 10", large, small);
    }

    private static Cost measure(String broker, int messages, String heap, Path directory)
            throws IOException, InterruptedException {
        System.out.printf("%s, %,d messages, -Xmx%s%n", broker.substring(broker.lastIndexOf('.') + 1), messages, heap);
        Run run = Run.of(broker, messages, heap, directory);
        System.out.printf("  fill    %s, to %,d MiB%n", run.fill(), run.bytesWhenFull() >> 20);
        System.out.printf("  reopen  %s%n", run.reopen());
        System.out.printf(
                "  drain   %s, to %,d MiB in %d files%n", run.drain(), run.bytesLeft() >> 20, run.filesLeft());
        System.out.printf("  total   %s%n", run.total());
        return run.total();
    }

    private static void compare(String what, Cost one, Cost other) {
        double wall = (double) one.wallMs() / other.wallMs();
        double cpu = (double) one.cpuMs() / other.cpuMs();
        System.out.printf("%s: %.2f (CPU %.2f)%n", what, wall, cpu);
    }
}
