package io.lanner.testing;

import io.lanner.embedded.ListeningManager;
import java.nio.file.Path;

/**
 * How a test reaches the queue manager of a directory. It is embedded, unless the system property
 * {@code lanner.test.remote} is true: then it listens, from when its URL is asked for until this is closed.
 */
public final class Deployment implements AutoCloseable {
    /** The tag of a test whose subject exists only with an embedded manager. */
    public static final String EMBEDDED_ONLY = "embedded";

    private final Path directory;
    private final boolean remote;
    private ListeningManager listening;

    public Deployment(Path directory) {
        this(directory, Boolean.getBoolean("lanner.test.remote"));
    }

    public Deployment(Path directory, boolean remote) {
        this.directory = directory;
        this.remote = remote;
    }

    public String url() {
        return url("");
    }

    /** Takes parameters as they would follow a question mark. */
    public synchronized String url(String parameters) {
        if (!remote) {
            return "embedded:" + directory + "?" + parameters;
        }
        if (listening == null) {
            listening = new ListeningManager(directory);
        }
        return ListeningManager.url(listening.port()) + "&" + parameters;
    }

    @Override
    public synchronized void close() {
        if (listening != null) {
            listening.close();
            listening = null;
        }
    }
}
