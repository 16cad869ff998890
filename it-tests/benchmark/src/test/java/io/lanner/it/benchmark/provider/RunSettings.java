package io.lanner.it.benchmark.provider;

import io.lanner.it.child.Lifeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * What the JVMs of one run are told.
 *
 * @param name tells this run's logs and recordings from those of other runs
 * @param data an empty directory for the brokers
 * @param limit how long the run may take before it counts as hung
 */
public record RunSettings(
        String name,
        Contender contender,
        Path data,
        Path logs,
        Duration warmUp,
        Duration measuring,
        Duration limit,
        List<String> jvmOptions) {
    /** Stands for the run's name in a JVM option. */
    public static final String NAME_PLACEHOLDER = "{run}";

    /** How long after the limit a JVM is halted, and how long after that it is killed. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    public static RunSettings parse(List<String> arguments) {
        return new RunSettings(
                arguments.get(0),
                Contender.valueOf(arguments.get(1)),
                Path.of(arguments.get(2)),
                Path.of(arguments.get(3)),
                Duration.parse(arguments.get(4)),
                Duration.parse(arguments.get(5)),
                Duration.parse(arguments.get(6)),
                arguments.subList(7, arguments.size()));
    }

    public List<Object> toArguments() {
        List<Object> arguments = new ArrayList<>(List.of(name, contender, data, logs, warmUp, measuring, limit));
        arguments.addAll(jvmOptions);
        return arguments;
    }

    /** Returns the options for one of the run's JVMs, which a suffix tells from the others. */
    public List<String> jvmOptionsFor(String suffix) {
        return jvmOptions.stream()
                .map(option -> option.replace(NAME_PLACEHOLDER, name + suffix))
                .toList();
    }

    public Path log(String suffix) {
        return logs.resolve(name + suffix + ".log");
    }

    public void prepareThisJvm() {
        Lifeline.hold(limit.plus(GRACE));
        // At the default level Artemis's audit log has lines for every message.
        Logger.getLogger("").setLevel(Level.WARNING);
    }
}
