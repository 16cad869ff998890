package io.lanner.examples.narayana;

import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * Gives recovery its connection to the database. Narayana goes on using a resource after it has asked for the next, so
 * the connection is replaced only when it has broken.
 */
final class DatabaseRecovery implements XAResourceRecoveryHelper, AutoCloseable {
    private static final Logger LOG = System.getLogger(DatabaseRecovery.class.getName());
    private static final int PING_TIMEOUT_SECONDS = 5;

    private final XADataSource database;
    private @Nullable XAConnection connection;

    DatabaseRecovery(XADataSource database) {
        this.database = database;
    }

    @Override
    public boolean initialise(String unused) {
        return true;
    }

    @Override
    public synchronized XAResource[] getXAResources() throws SQLException {
        if (connection == null || !isAlive(connection)) {
            close();
            connection = database.getXAConnection();
        }
        return new XAResource[] {connection.getXAResource()};
    }

    @Override
    public synchronized void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            LOG.log(Level.WARNING, "Cannot close the connection used for recovery", e);
        }
        connection = null;
    }

    private static boolean isAlive(XAConnection connection) {
        try (Connection handle = connection.getConnection()) {
            return handle.isValid(PING_TIMEOUT_SECONDS);
        } catch (SQLException broken) {
            return false;
        }
    }
}
