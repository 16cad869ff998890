package io.lanner.it.fuzz;

import io.lanner.it.child.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Fuzzes one target after another. Each has a directory for its log, its corpus and any input that breaks it. */
final class Fuzzing {
    /** The heap is small, so that an allocation out of proportion to its input is a finding. */
    private static final List<String> OPTIONS =
            List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:-OmitStackTraceInFastThrow");

    private Fuzzing() {}

    /** Takes a directory to work in, the seconds for each target, and the targets' names with commas between. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean clean = true;
        for (String name : arguments[2].split(",", -1)) {
            clean &= fuzz(name, Files.createDirectories(Path.of(arguments[0], name)), arguments[1]);
        }
        System.exit(clean ? 0 : 1);
    }

    private static boolean fuzz(String name, Path directory, String seconds) throws IOException, InterruptedException {
        Path log = directory.resolve("jazzer.log");
        try (var child = new ChildJvm(OPTIONS, Fuzzer.class.getName(), List.of(name, directory, seconds), log)) {
            for (String line = child.readLine(); line != null; line = child.readLine()) {
                System.out.println(line);
            }
            if (child.awaitExit() != 0) {
                System.out.printf("%s: FAILED, see %s%n", name, log);
                return false;
            }
            List<String> summary = child.errors()
                    .lines()
                    .filter(line -> line.startsWith("Done "))
                    .toList();
            System.out.printf("%s: no finding. %s%n", name, String.join(" ", summary));
            return true;
        }
    }
}
