package io.lanner.embedded;

import io.lanner.config.Endpoint;
import io.lanner.config.ListenSettings;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a data directory's console, metrics and health check are served. Public for the command line.
 *
 * @param isDefault whether the settings say nothing of it, so that it can be done without
 */
public record WebSettings(ListenSettings listening, boolean isDefault) {
    public static final Endpoint DEFAULT_ADDRESS = new Endpoint("127.0.0.1", 18011);

    /** Returns nothing if it is turned off. An address that is given prevails over the settings'. */
    public static Optional<WebSettings> of(Path directory, Optional<String> address) {
        return Settings.read(directory).web(address);
    }
}
