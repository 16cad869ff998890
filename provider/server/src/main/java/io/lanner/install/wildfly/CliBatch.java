package io.lanner.install.wildfly;

import io.lanner.install.common.ServerChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Changes to the configuration that WildFly makes all together or not at all. */
final class CliBatch {
    private final List<ServerChange> changes = new ArrayList<>();
    private final List<String> commands = new ArrayList<>();
    private final List<String> before = new ArrayList<>();

    /** Adds an operation that the others need done, and that does no harm if they fail. */
    void prepare(CliOperation operation) {
        before.add(operation.toString());
    }

    void add(ServerChange change, CliOperation... operations) {
        add(change, List.of(operations));
    }

    void add(ServerChange change, List<CliOperation> operations) {
        changes.add(change);
        operations.forEach(operation -> commands.add(operation.toString()));
    }

    /** Adds one of the tool's own commands. */
    void addCommand(ServerChange change, String command) {
        changes.add(change);
        commands.add(command);
    }

    List<ServerChange> changes() {
        return List.copyOf(changes);
    }

    /** Returns the lines for {@code jboss-cli}. */
    List<String> script() {
        return Stream.of(before, List.of("batch"), commands, List.of("run-batch"))
                .flatMap(List::stream)
                .toList();
    }
}
