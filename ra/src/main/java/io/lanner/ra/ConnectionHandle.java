package io.lanner.ra;

import io.lanner.connect.Enlistment;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * The handle to a managed connection, which a JMS session holds for one send or receive. TomEE hands out a subclass that
 * passes on public calls, so the class is not final, and all that a session calls is public.
 */
public class ConnectionHandle implements Enlistment {
    private final @Nullable Credentials credentials;
    private volatile LannerManagedConnection connection;

    ConnectionHandle(LannerManagedConnection connection, @Nullable Credentials credentials) {
        this.credentials = credentials;
        this.connection = connection;
    }

    @Override
    public @Nullable BranchId branch() {
        return connection.branchOf(this);
    }

    @Override
    public void close() {
        connection.close(this);
    }

    /** Returns the user that it was lent to, or null for the URL's. */
    public @Nullable Credentials credentials() {
        return credentials;
    }

    /** Returns the connection that it belonged to. */
    LannerManagedConnection moveTo(LannerManagedConnection next) {
        LannerManagedConnection previous = connection;
        connection = next;
        return previous;
    }
}
