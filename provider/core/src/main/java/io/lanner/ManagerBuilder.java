package io.lanner;

import io.lanner.api.ErrorCode;
import io.lanner.api.Names;
import io.lanner.spi.session.Manager;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Starts an embedded queue manager with settings from the application, such as a framework's configuration.
 *
 * <pre>{@code
 * try (EmbeddedManager manager = Lanner.inMemory("test").settings(Map.of("queue.orders.maxDeliveries", 3)).start();
 *         var factory = new LannerConnectionFactory(manager.url())) {
 *     // Send and receive.
 * }
 * }</pre>
 */
public final class ManagerBuilder {
    private static final List<Class<?>> TEXT_TYPES =
            List.of(CharSequence.class, Number.class, Boolean.class, Enum.class, Path.class);

    private final String url;
    private final Function<List<Map<String, String>>, Manager> starter;

    /** Each call's. They are kept apart, as only the queue manager can tell which names mean the same setting. */
    private final List<Map<String, String>> settings = new ArrayList<>();

    ManagerBuilder(String url, Function<List<Map<String, String>>, Manager> starter) {
        this.url = url;
        this.starter = starter;
    }

    /**
     * Adds settings, under the names that they have in {@code lanner.properties}. They prevail over that file, the environment and
     * earlier calls. A value is a {@code CharSequence}, a {@code Number}, a {@code Boolean}, an enum's constant or a {@code Path}, and is
     * taken as its text.
     *
     * @throws io.lanner.api.MessageQueueException if a value is null or of another type
     */
    public ManagerBuilder settings(Map<String, ?> more) {
        Map<String, String> texts = new LinkedHashMap<>();
        more.forEach((name, value) -> {
            if (name == null || value == null) {
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                        "The setting " + name + " needs a name and a value.");
            }
            if (TEXT_TYPES.stream().noneMatch(type -> type.isInstance(value))) {
                // The value is not quoted, as it may be a password.
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("The setting " + Names.show(name) + " is a "
                        + value.getClass().getTypeName() + ". Give it as text, as in lanner.properties.");
            }
            texts.put(name, value.toString());
        });
        settings.add(texts);
        return this;
    }

    /**
     * Starts the queue manager.
     *
     * @throws io.lanner.api.MessageQueueException if a setting is unknown or wrong, or if the manager is running already, as the
     *     settings could then not apply
     */
    public EmbeddedManager start() {
        return new EmbeddedManager(url, starter.apply(settings));
    }
}
