package io.lanner.install.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A server's present and earlier log files. Start options can move a store to where no configuration file shows it. If the
 * log says that a store was in use, its absence therefore means that it is elsewhere, and not that it is empty.
 */
public record ServerLog(Path directory) {
    public boolean mentions(String text) throws IOException {
        if (!Files.isDirectory(directory)) {
            return false;
        }
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.filter(ServerLog::isLog).toList()) {
                try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
                    if (lines.anyMatch(line -> line.contains(text))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static boolean isLog(Path file) {
        return Files.isRegularFile(file) && file.getFileName().toString().startsWith("server.log");
    }
}
