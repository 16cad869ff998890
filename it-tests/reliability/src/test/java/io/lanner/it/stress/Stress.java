package io.lanner.it.stress;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.logging.LogManager;
import java.util.stream.Stream;

/** Runs each bad neighbour against one server with 128 MiB, and prints what the bystander's round trips took meanwhile. */
final class Stress {
    /** Only ends a hang. */
    static final Duration TIME_LIMIT = Duration.ofMinutes(30);

    private static final long IDLE_MS = 10_000;

    /** Checks its own outcome, and returns that in words. */
    private interface Behaviour {
        String run(Trial trial) throws Exception;
    }

    private record Neighbour(String name, Behaviour behaviour) {}

    private static final List<Neighbour> NEIGHBOURS = List.of(
            new Neighbour("subscriber", MemoryNeighbours::stalledSubscriber),
            new Neighbour("express", MemoryNeighbours::stalledExpressQueue),
            new Neighbour("transaction", MemoryNeighbours::openTransaction),
            new Neighbour("leaks", MemoryNeighbours::leaks),
            new Neighbour("large", LoadNeighbours::largeMessages),
            new Neighbour("selector", LoadNeighbours::costlySelector),
            new Neighbour("correlation", LoadNeighbours::correlationIds),
            new Neighbour("outage", MemoryNeighbours::outage),
            new Neighbour("unacknowledged", MemoryNeighbours::neverAcknowledges),
            new Neighbour("backlog", MemoryNeighbours::fullBacklog),
            new Neighbour("delayed", MemoryNeighbours::fullDelayedBacklog),
            new Neighbour("several", MemoryNeighbours::several),
            new Neighbour("sockets", LoadNeighbours::idleSockets),
            new Neighbour("passwords", LoadNeighbours::wrongPasswords));

    private Stress() {}

    /** Takes a directory to work in, and the neighbours' names with commas between, or "all". */
    public static void main(String[] arguments) throws Exception {
        List<Neighbour> chosen = arguments[1].equals("all")
                ? NEIGHBOURS
                : Stream.of(arguments[1].split(",")).map(Stress::named).toList();
        // The clients would log each kill. The server's logs stay in the directory.
        LogManager.getLogManager().reset();
        try (Server server = new Server(Path.of(arguments[0]), "128m")) {
            System.out.printf(
                    "%-15s %7s %8s %8s %9s %5s  %s%n",
                    "Neighbour", "Trips", "p50 ms", "p99 ms", "Worst ms", "s", "Outcome");
            run(server, new Neighbour("idle", Stress::idle));
            for (Neighbour neighbour : chosen) {
                run(server, neighbour);
            }
        }
    }

    private static Neighbour named(String name) {
        return NEIGHBOURS.stream()
                .filter(neighbour -> neighbour.name().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("The neighbour " + name + " is none of "
                        + NEIGHBOURS.stream().map(Neighbour::name).toList()));
    }

    private static String idle(Trial trial) throws InterruptedException {
        Thread.sleep(IDLE_MS);
        return "no neighbour";
    }

    private static void run(Server server, Neighbour neighbour) throws Exception {
        long startMs = System.currentTimeMillis();
        Trial trial = new Trial(server);
        String outcome;
        try (trial) {
            outcome = neighbour.behaviour().run(trial);
        }
        long[] sorted = trial.latencies();
        System.out.printf(
                "%-15s %7d %8.1f %8.1f %9.1f %5d  %s%n",
                neighbour.name(),
                sorted.length,
                percentileMs(sorted, 50),
                percentileMs(sorted, 99),
                percentileMs(sorted, 100),
                (System.currentTimeMillis() - startMs) / 1000,
                outcome);
        server.purge();
    }

    private static double percentileMs(long[] sortedNs, int percent) {
        return sortedNs[(sortedNs.length * percent + 99) / 100 - 1] / 1e6;
    }
}
