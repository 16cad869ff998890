package io.lanner.it.xa;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs of Debian's PostgreSQL package. They refuse to run as root, so root runs them as {@code postgres}. */
final class PostgresInstallation {
    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
    private static final String ACCOUNT = "postgres";
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path programs;

    private PostgresInstallation(Path programs) {
        this.programs = programs;
    }

    /** Returns the newest version. Without one the test is skipped, except in CI, where that would go unnoticed. */
    static PostgresInstallation require() throws IOException {
        Optional<Path> newest = newestVersion();
        if (newest.isPresent()) {
            return new PostgresInstallation(newest.get().resolve("bin"));
        }
        String reason = "There is no PostgreSQL server in " + VERSIONS + ". Install the package postgresql.";
        return "true".equals(System.getenv("CI")) ? fail(reason) : abort(reason);
    }

    /** Makes a temporary directory that the programs can write to. */
    Path newDirectory() throws IOException {
        Path directory = Files.createTempDirectory("lanner-postgres");
        if (ROOT) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT));
        }
        return directory;
    }

    List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid", ACCOUNT, "--regid", ACCOUNT, "--init-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static Optional<Path> newestVersion() throws IOException {
        if (!Files.isDirectory(VERSIONS)) {
            return Optional.empty();
        }
        try (Stream<Path> versions = Files.list(VERSIONS)) {
            return versions.filter(version -> Files.isExecutable(version.resolve("bin/initdb")))
                    .max(Comparator.comparing(version -> Double.valueOf(String.valueOf(version.getFileName()))));
        }
    }
}
