package io.lanner.install.wildfly;

import io.lanner.install.common.Plan;
import io.lanner.install.common.ServerChange.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a server a transaction node id of its own, if it has the default one and that is safe. */
record NodeId(WildFlyServer server, boolean running) {
    void planIn(CliBatch batch, Plan plan) throws IOException {
        if (!server.hasDefaultNodeId()) {
            return;
        }
        Optional<String> problem = whyNodeIdCannotChange();
        if (problem.isPresent()) {
            plan.remark("The transaction node id is still the default, since a new one could orphan transactions. "
                    + problem.get());
            return;
        }
        // WildFly takes at most 23 bytes.
        String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        // Still an expression, so that an id on the command line keeps winning.
        String expression = "${" + WildFlyServer.NODE_ID_PROPERTY + ":" + id + "}";
        batch.add(
                Verb.SET.of("the transaction node id to " + id),
                CliOperation.write("/subsystem=transactions", "node-identifier", expression));
    }

    /** Recovery rolls back only branches with its own id, so none may be left with the old one, now or later. */
    private Optional<String> whyNodeIdCannotChange() throws IOException {
        if (running) {
            return Optional.of("WildFly is running: stop it, and install again.");
        }
        Optional<Path> log = server.transactionLog();
        if (log.isEmpty()) {
            return Optional.of("Lanner cannot read this kind of transaction log: once it is empty, set "
                    + WildFlyServer.NODE_ID_PROPERTY + " yourself.");
        }
        if (Files.notExists(server.dataDirectory()) && server.log().mentions("WFLYSRV0025")) {
            return Optional.of("WildFly has run with another data directory: once its transaction log is empty, set "
                    + WildFlyServer.NODE_ID_PROPERTY + " yourself.");
        }
        String remedy = "let it run until it has recovered, stop it, and install again.";
        // A branch that was prepared but not yet decided at a crash has no record in the log.
        if (server.hasStartupMarker()) {
            return Optional.of("WildFly did not stop cleanly: " + remedy);
        }
        return hasRecords(log.get())
                ? Optional.of("WildFly has records in " + log.get() + ": " + remedy)
                : Optional.empty();
    }

    private static boolean hasRecords(Path log) throws IOException {
        if (Files.notExists(log)) {
            return false;
        }
        try (Stream<Path> files = Files.walk(log.toRealPath())) {
            // Narayana keeps transactions under StateManager, and notes about itself beside that.
            return files.filter(Files::isRegularFile)
                    .anyMatch(file -> file.toString().contains("StateManager"));
        }
    }
}
