package io.lanner.it.backlog;

import io.lanner.it.child.ChildJvm;
import io.lanner.it.child.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What it took to fill, reopen and drain one backlog. Filling includes a start and a stop, and draining a stop. */
record Run(Cost fill, Cost reopen, Cost drain, long bytesWhenFull, int filesLeft, long bytesLeft) {
    /** Runs {@link Phases} in a child JVM, and deletes its data afterwards. */
    static Run of(String broker, int messages, String heap, Path directory) throws IOException, InterruptedException {
        Path data = Files.createDirectories(directory).resolve("data");
        DataFiles.delete(data);
        List<String> options = List.of("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError");
        List<?> arguments = List.of(broker, data, messages);
        try (var child = new ChildJvm(options, Phases.class.getName(), arguments, directory.resolve("errors.log"))) {
            Cost fill = readCost(child);
            long bytesWhenFull = readNumber(child);
            Cost reopen = readCost(child);
            Cost drain = readCost(child);
            child.expectExit(0);
            return new Run(
                    fill, reopen, drain, bytesWhenFull, DataFiles.all(data).size(), DataFiles.bytes(data));
        } finally {
            DataFiles.delete(data);
        }
    }

    Cost total() {
        return fill.plus(reopen).plus(drain);
    }

    private static Cost readCost(ChildJvm child) throws IOException {
        return new Cost(readNumber(child), readNumber(child));
    }

    private static long readNumber(ChildJvm child) throws IOException {
        String line = child.readLine();
        if (line == null || !line.matches("\\d+")) {
            throw new AssertionError("The child JVM failed after printing " + line + ":\n" + child.errors());
        }
        return Long.parseLong(line);
    }
}
