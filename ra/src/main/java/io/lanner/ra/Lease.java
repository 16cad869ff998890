package io.lanner.ra;

import io.lanner.jms.Enlistment;
import io.lanner.spi.BranchId;
import org.jspecify.annotations.Nullable;

/** The handle to a managed connection, which a session holds for one send or receive. */
public final class Lease implements Enlistment {
    private volatile LannerManagedConnection connection;

    Lease(LannerManagedConnection connection) {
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

    /** Returns the connection that it belonged to. */
    LannerManagedConnection moveTo(LannerManagedConnection next) {
        LannerManagedConnection previous = connection;
        connection = next;
        return previous;
    }
}
