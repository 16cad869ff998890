package io.lanner.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports for a listener whose address must be known before it starts, or must outlast its restart. */
public final class Ports {
    /** Below those that the system hands out, so that no other socket is given one while its listener is down. */
    private static final int FIRST = 20_000;

    private static final int PER_JVM = 300;

    /** The first port of this JVM's range. It stays bound, so that no other JVM takes that range. */
    private static final ServerSocket CLAIM = bindFirstFree(new AtomicInteger(FIRST), PER_JVM);

    private static final AtomicInteger NEXT = new AtomicInteger(CLAIM.getLocalPort() + 1);

    private Ports() {}

    public static int free() {
        try (ServerSocket probe = bindFirstFree(NEXT, 1)) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ServerSocket bindFirstFree(AtomicInteger next, int step) {
        while (true) {
            try {
                return new ServerSocket(next.getAndAdd(step), 1, InetAddress.getLoopbackAddress());
            } catch (BindException taken) {
                // The next is tried.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
