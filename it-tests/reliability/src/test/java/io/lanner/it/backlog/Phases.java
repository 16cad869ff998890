package io.lanner.it.backlog;

import io.lanner.it.child.DataFiles;
import io.lanner.it.child.Lifeline;
import jakarta.jms.Connection;
import java.nio.file.Path;
import java.time.Duration;

/** The child JVM that fills, reopens and drains a backlog. It prints its figures, one to a line, for {@link Run}. */
final class Phases {
    private static final int PER_TRANSACTION = 1000;

    private Phases() {}

    /** Takes the broker's class, the data directory and the number of messages. */
    public static void main(String[] arguments) throws Exception {
        int messages = Integer.parseInt(arguments[2]);
        Lifeline.hold(Duration.ofMinutes(5).plusMillis(messages / 2));
        Broker broker = Class.forName(arguments[0])
                .asSubclass(Broker.class)
                .getDeclaredConstructor()
                .newInstance();
        Path data = Path.of(arguments[1]);
        Backlog backlog = new Backlog(messages, PER_TRANSACTION);

        Cost start = Cost.soFar();
        fill(broker, data, backlog);
        printSince(start);
        System.out.println(DataFiles.bytes(data));

        start = Cost.soFar();
        try (Connection connection = broker.start(data).createConnection()) {
            printSince(start);
            start = Cost.soFar();
            backlog.drain(connection);
        }
        broker.stop();
        printSince(start);
        // A provider's idle threads may linger for a minute.
        System.exit(0);
    }

    /** In a frame of its own, so that no variable keeps the stopped provider in the heap while it is reopened. */
    private static void fill(Broker broker, Path data, Backlog backlog) throws Exception {
        try (Connection connection = broker.start(data).createConnection()) {
            backlog.fill(connection);
        }
        broker.stop();
    }

    private static void printSince(Cost start) {
        Cost cost = Cost.soFar().minus(start);
        System.out.println(cost.wallMs());
        System.out.println(cost.cpuMs());
    }
}
