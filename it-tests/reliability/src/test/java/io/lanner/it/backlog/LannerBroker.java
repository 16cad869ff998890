package io.lanner.it.backlog;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Lanner with its default settings. */
final class LannerBroker implements Broker {
    private @Nullable LannerConnectionFactory factory;

    static LannerConnectionFactory factory(Path data) {
        return new LannerConnectionFactory("embedded:" + data + "?autoCreate=true");
    }

    @Override
    public ConnectionFactory start(Path data) {
        factory = factory(data);
        return factory;
    }

    @Override
    public void stop() {
        if (factory != null) {
            factory.close();
        }
    }
}
