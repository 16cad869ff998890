package io.lanner.it.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Takes commands from the docs, so that they are what is tested. */
public final class Manual {
    private Manual() {}

    public static Path root() {
        return AppServer.ROOT;
    }

    /** Returns the rest of each indented line of a page that starts with a program's name. */
    static List<String> commands(String page, String program) throws IOException {
        String start = "    " + program;
        return Files.readAllLines(root().resolve(page)).stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }

    /** Returns a page's first fenced block in a language. */
    public static String block(String page, String language) throws IOException {
        return Files.readString(root().resolve(page))
                .split("```" + language + "\n", 2)[1]
                .split("```", 2)[0];
    }
}
