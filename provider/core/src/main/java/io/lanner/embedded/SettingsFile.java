package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.engine.EngineSettings;
import io.lanner.engine.QueueSettings;
import io.lanner.spi.Address;
import io.lanner.spi.Numbers;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code lanner.properties}. A setting that is unknown or wrong stops the start. */
final class SettingsFile {
    private static final String NAME = "lanner.properties";
    private static final String MAX_MESSAGE_SIZE = "maxMessageSize";
    private static final String MEMORY_LIMIT = "memoryLimit";
    private static final Pattern QUEUE_PROPERTY =
            Pattern.compile("(queue|topic)\\.(.+)\\.([^.]+)", Pattern.CASE_INSENSITIVE);
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int KB = 1024;

    private final Map<Address, Map<String, String>> queues = new LinkedHashMap<>();
    private long maxMessageBytes = EngineSettings.defaults().maxMessageBytes();
    private long memoryLimitBytes = EngineSettings.defaults().memoryLimitBytes();

    private SettingsFile() {}

    static EngineSettings read(Path directory) {
        Path file = directory.resolve(NAME);
        SettingsFile settings = new SettingsFile();
        Properties properties = load(file);
        for (String name : new TreeSet<>(properties.stringPropertyNames())) {
            try {
                settings.set(name, properties.getProperty(name));
            } catch (MessageQueueException e) {
                throw new MessageQueueException(e.errorCode(), file + ", setting " + name + ": " + e.getMessage());
            }
        }
        return new EngineSettings(settings.maxMessageBytes, settings.memoryLimitBytes, settings.queues);
    }

    private static Properties load(Path file) {
        Properties properties = new Properties();
        if (!Files.exists(file)) {
            return properties;
        }
        try {
            String text = Files.readString(file);
            properties.load(new StringReader(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text));
            return properties;
        } catch (IOException | IllegalArgumentException e) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                    "Cannot read " + file + ": " + e + ". It must be a readable properties file, saved as UTF-8.");
        }
    }

    private void set(String name, String value) {
        Matcher queue = QUEUE_PROPERTY.matcher(name);
        if (name.equalsIgnoreCase(MAX_MESSAGE_SIZE)) {
            maxMessageBytes = KB * Numbers.parse("The size in KB", value, 1, EngineSettings.MESSAGE_BYTES_CEILING / KB);
        } else if (name.equalsIgnoreCase(MEMORY_LIMIT)) {
            memoryLimitBytes = KB * Numbers.parse("The limit in KB", value, 1, Long.MAX_VALUE / KB);
        } else if (queue.matches()) {
            Map<String, String> property = Map.of(queue.group(3), value);
            // Checked here, where the error can name the file.
            var unused = QueueSettings.DEFAULT.with(property);
            Address address = queue.group(1).equalsIgnoreCase("topic")
                    ? Address.topic(queue.group(2))
                    : Address.queue(queue.group(2));
            queues.computeIfAbsent(address, declared -> new HashMap<>()).putAll(property);
        } else {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                    "There is no such setting. Use " + MAX_MESSAGE_SIZE + ", " + MEMORY_LIMIT
                            + ", queue.NAME.PROPERTY or topic.NAME.PROPERTY.");
        }
    }
}
