package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Reads {@code lanner.properties} into settings that know their lines. It is a properties file, except that a backslash which
 * escapes nothing stands for itself, as in Windows' and MSMQ's paths.
 */
final class SettingsFile {
    private static final String NAME = "lanner.properties";
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern ESCAPE_OR_BACKSLASH = Pattern.compile("(\\\\(?:[\\\\:=#! ]|u\\p{XDigit}{4}))|\\\\");

    /** One line. It has no {@code toString}, as its value may hold a password. */
    static final class Setting {
        final String name;
        final String value;

        private final Path file;
        private final int line;

        private Setting(Path file, int line, String name, String value) {
            this.file = file;
            this.line = line;
            this.name = name;
            this.value = value;
        }

        MessageQueueException wrong(String why) {
            return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    file + ", line " + line + ", setting " + name + ": " + why);
        }
    }

    private SettingsFile() {}

    static Path in(Path directory) {
        return directory.resolve(NAME);
    }

    static Collection<Setting> read(Path directory) {
        Path file = in(directory);
        Map<String, Setting> settings = new LinkedHashMap<>();
        try {
            String text = Files.exists(file) ? Files.readString(file) : "";
            List<String> lines = (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text)
                    .lines()
                    .toList();
            for (int i = 0; i < lines.size(); i++) {
                parse(file, i + 1, lines.get(i)).ifPresent(setting -> add(setting, settings));
            }
        } catch (IOException e) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "Cannot read " + file + ": " + e + ". It must be a readable properties file, saved as UTF-8.");
        }
        return settings.values();
    }

    private static Optional<Setting> parse(Path file, int number, String line) throws IOException {
        String escaped =
                ESCAPE_OR_BACKSLASH.matcher(line.strip()).replaceAll(found -> found.group(1) != null ? "$1" : "$0$0");
        Properties properties = new Properties();
        properties.load(new StringReader(escaped));
        return properties.stringPropertyNames().stream()
                .findAny()
                .map(name -> new Setting(
                        file, number, name, properties.getProperty(name).strip()));
    }

    private static void add(Setting setting, Map<String, Setting> settings) {
        Setting earlier = settings.putIfAbsent(setting.name.toLowerCase(Locale.ROOT), setting);
        if (earlier != null && !earlier.value.equals(setting.value)) {
            throw setting.wrong("Line " + earlier.line + " gives it another value. Keep one.");
        }
    }
}
