package io.lanner;

import io.lanner.api.ErrorCode;
import io.lanner.spi.session.Manager;
import java.util.LinkedHashMap;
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
    private final String url;
    private final Function<Map<String, String>, Manager> starter;
    private final Map<String, String> settings = new LinkedHashMap<>();

    ManagerBuilder(String url, Function<Map<String, String>, Manager> starter) {
        this.url = url;
        this.starter = starter;
    }

    /**
     * Adds settings, under the names that they have in {@code lanner.properties}. They prevail over that file, the environment and
     * earlier calls. A value is taken as its text, so numbers and booleans do too.
     */
    public ManagerBuilder settings(Map<String, ?> more) {
        more.forEach((name, value) -> {
            if (name == null || value == null) {
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                        "The setting " + name + " needs a name and a value.");
            }
            settings.put(name, value.toString());
        });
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
