package io.lanner.testing;

import io.lanner.embedded.ListeningManager;
import java.nio.file.Path;

/**
 * How a test reaches the queue manager of a directory. It is embedded, unless the system property
 * {@code lanner.test.remote} is true or a {@link Network} is in use: then it listens, from when its URL is asked for until this is closed.
 */
public final class Deployment implements AutoCloseable {
    /** The tag of a test whose subject exists only with an embedded manager. */
    public static final String EMBEDDED_ONLY = "embedded";

    /** What lies between clients and a listener, and cuts their connections. */
    public interface Network {
        /** Returns a port that leads to a listener's. */
        int route(int port);

        void holdCuts(boolean hold);
    }

    private static volatile Network network;

    private final Path directory;
    private final boolean remote;
    private ListeningManager listening;
    private int port;

    public Deployment(Path directory) {
        this(directory, isRemote());
    }

    public Deployment(Path directory, boolean remote) {
        this.directory = directory;
        this.remote = remote;
    }

    public static boolean isRemote() {
        return network != null || Boolean.getBoolean("lanner.test.remote");
    }

    /** Makes later deployments remote, behind a network. Null ends that. */
    public static void useNetwork(Network next) {
        network = next;
    }

    /**
     * Begins or ends a stretch of a test in which a cut shows by design. A client that is connected already may still be mending an
     * earlier cut, and has done so once it has the answer to another call.
     */
    public static void holdCuts(boolean hold) {
        if (network != null) {
            network.holdCuts(hold);
        }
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
            port = network == null ? listening.port() : network.route(listening.port());
        }
        return ListeningManager.url(port) + "&" + parameters;
    }

    @Override
    public synchronized void close() {
        if (listening != null) {
            listening.close();
            listening = null;
        }
    }
}
