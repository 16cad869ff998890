package io.lanner.examples.quickstart;

import io.lanner.EmbeddedManager;
import io.lanner.Lanner;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.util.Map;

/** Starts a queue manager with settings from the program, in place of a file. */
public final class ConfigureInCode {
    private ConfigureInCode() {}

    public static void main(String[] args) {
        Path data = Path.of("data");
        var settings = Map.of("queue.orders.maxDeliveries", 3, "deadLetterRetention", "7d");
        try (EmbeddedManager manager = Lanner.embedded(data).settings(settings).start();
                var factory = new LannerConnectionFactory(manager.url());
                JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue("orders"), "a leather hood");
        }
    }
}
