package io.lanner;

import io.lanner.api.ErrorCode;
import io.lanner.api.QueueManager;
import io.lanner.client.ManagerHandle;
import io.lanner.config.UrlParameters;
import io.lanner.connect.FactoryUrl;
import io.lanner.embedded.EmbeddedManagers;
import java.nio.file.Path;

/** Starts or connects to a queue manager outside an application server. */
public final class Lanner {
    private Lanner() {}

    /**
     * Returns a handle to the queue manager at a URL such as {@code embedded:DIR}. An embedded one is shared with the
     * connection factories that name it, and runs until the last of them all is closed.
     */
    public static QueueManager connect(String url) {
        return ManagerHandle.standalone(url);
    }

    /** Returns a builder of the queue manager whose data is in a directory, which is created if it is missing. */
    public static ManagerBuilder embedded(Path directory) {
        Path absolute = directory.toAbsolutePath();
        return new ManagerBuilder(
                UrlParameters.urlOf(FactoryUrl.EMBEDDED, absolute),
                settings -> EmbeddedManagers.start(absolute, settings));
    }

    /** Returns a builder of a queue manager that has no disk, as the URL {@code memory:NAME} gives. */
    public static ManagerBuilder inMemory(String name) {
        if (name.contains("?")) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "'" + name + "' is no name for a queue manager in memory. Parameters go after its URL.");
        }
        return new ManagerBuilder(
                FactoryUrl.MEMORY + name.strip(), settings -> EmbeddedManagers.startInMemory(name.strip(), settings));
    }
}
