package io.lanner.install.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/**
 * What a server's settings were before {@code install} changed them, in a file beside its configuration. A value is
 * saved before its change is made, so {@code uninstall} must restore only a setting that still is as install left it.
 */
public final class UndoRecord {
    private final Path file;
    private final Properties values = new Properties();

    /** Reads the record of a configuration file, which is empty if install has made none. */
    public UndoRecord(Path configuration) throws IOException {
        this.file = configuration.resolveSibling(configuration.getFileName() + ".lanner-undo");
        if (Files.exists(file)) {
            try (Reader in = Files.newBufferedReader(file)) {
                values.load(in);
            }
        }
    }

    public Path file() {
        return file;
    }

    public Optional<String> get(String setting) {
        return Optional.ofNullable(values.getProperty(setting));
    }

    /** Returns the settings whose names have a prefix, without it. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.stringPropertyNames().stream()
                .filter(name -> name.startsWith(prefix))
                .forEach(name -> found.put(name.substring(prefix.length()), values.getProperty(name)));
        return found;
    }

    /** Adds settings, and has them on disk when it returns. */
    public void save(Map<String, String> previous) throws IOException {
        values.putAll(previous);
        StringWriter text = new StringWriter();
        values.store(text, "The settings that 'lanner.jar uninstall' puts back. Keep this beside the configuration.");
        // A broker's settings may have passwords among them.
        AtomicFiles.replace(file, text.toString().getBytes(UTF_8), AtomicFiles.Permissions.OWNER_ONLY);
    }

    public void delete() throws IOException {
        Files.deleteIfExists(file);
    }
}
