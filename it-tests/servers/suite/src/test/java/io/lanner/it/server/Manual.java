package io.lanner.it.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes commands from the docs, so that they are what is tested. */
public final class Manual {
    private Manual() {}

    public static Path root() {
        return AppServer.ROOT;
    }

    /** Returns the rest of each indented line of a page that starts with a program's name. */
    public static List<String> commands(String page, String program) throws IOException {
        String start = "    " + program;
        return Files.readAllLines(root().resolve(page)).stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }

    /** Returns the first fenced block that follows a text on a page. */
    public static String blockAfter(String page, String text) {
        try {
            String whole = Files.readString(root().resolve(page));
            Matcher block = Pattern.compile(Pattern.quote(text) + ".*?```\\w*\n(.*?)```", Pattern.DOTALL)
                    .matcher(whole);
            if (!block.find()) {
                throw new IllegalStateException(page + " has no block after '" + text + "'.");
            }
            return block.group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the {@code jboss-ejb3.xml} that attaches an application's beans to Lanner on WildFly. */
    public static String adapterBinding() {
        return blockAfter("docs/servers.md", "This `WEB-INF/jboss-ejb3.xml`");
    }
}
