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
    private static final AtomicInteger NEXT =
            new AtomicInteger(20_000 + 300 * (int) (ProcessHandle.current().pid() % 41));

    private Ports() {}

    public static int free() {
        while (true) {
            try (ServerSocket probe = new ServerSocket(NEXT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (BindException taken) {
                // The next is tried.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
