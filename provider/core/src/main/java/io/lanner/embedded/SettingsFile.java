package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueProperties;
import io.lanner.api.Values;
import io.lanner.engine.EngineSettings;
import io.lanner.spi.Address;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code lanner.properties}. A setting that is unknown or wrong stops the start. */
final class SettingsFile {
    private static final String NAME = "lanner.properties";
    private static final String MANAGER_NAME = "name";
    private static final String QUOTA = "quota";
    private static final String MAX_MESSAGE_SIZE = "maxMessageSize";
    private static final String MEMORY_LIMIT = "memoryLimit";
    private static final Pattern QUEUE_PROPERTY =
            Pattern.compile("(queue|topic)\\.(.+)\\.([^.]+)", Pattern.CASE_INSENSITIVE);
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int KB = 1024;

    private final Map<Address, QueueProperties> destinations = new LinkedHashMap<>();
    private String managerName = EngineSettings.defaults().name();
    private OptionalLong quotaKb = OptionalLong.empty();
    private long maxMessageBytes = EngineSettings.defaults().maxMessageBytes();
    private long memoryLimitBytes = EngineSettings.defaults().memoryLimitBytes();

    private SettingsFile() {}

    static Path in(Path directory) {
        return directory.resolve(NAME);
    }

    static EngineSettings read(Path directory) {
        Path file = in(directory);
        SettingsFile settings = new SettingsFile();
        Properties properties = load(file);
        for (String name : new TreeSet<>(properties.stringPropertyNames())) {
            try {
                settings.set(name, properties.getProperty(name));
            } catch (MessageQueueException e) {
                throw new MessageQueueException(e.errorCode(), file + ", setting " + name + ": " + e.getMessage());
            }
        }
        return new EngineSettings(
                settings.managerName,
                settings.maxMessageBytes,
                settings.memoryLimitBytes,
                settings.quotaKb,
                settings.destinations);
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
            maxMessageBytes = KB * Values.number("The size in KB", value, 1, EngineSettings.MESSAGE_BYTES_CEILING / KB);
        } else if (name.equalsIgnoreCase(MEMORY_LIMIT)) {
            memoryLimitBytes = KB * Values.number("The limit in KB", value, 1, Long.MAX_VALUE / KB);
        } else if (name.equalsIgnoreCase(MANAGER_NAME)) {
            managerName = FormatName.checkName(value, value.strip());
        } else if (name.equalsIgnoreCase(QUOTA)) {
            quotaKb = OptionalLong.of(Values.quota("The quota", value));
        } else if (queue.matches()) {
            Address address = queue.group(1).equalsIgnoreCase("topic")
                    ? Address.topic(queue.group(2))
                    : Address.queue(queue.group(2));
            destinations.put(
                    address,
                    destinations
                            .getOrDefault(address, QueueProperties.NONE)
                            .with(Map.of(queue.group(3), value.strip())));
        } else {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("There is no such setting. Use one of "
                    + List.of(
                            MANAGER_NAME,
                            QUOTA,
                            MAX_MESSAGE_SIZE,
                            MEMORY_LIMIT,
                            "queue.NAME.PROPERTY",
                            "topic.NAME.PROPERTY")
                    + ".");
        }
    }
}
