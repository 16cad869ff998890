package io.lanner.it.xa;

import java.sql.SQLException;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.xa.PGXAConnection;
import org.postgresql.xa.PGXADataSource;

/** PostgreSQL's XA data source, telling the {@link Tripwire} before and after it prepares and commits. */
public final class TrippingDataSource extends PGXADataSource {
    @Override
    public XAConnection getXAConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return new TrippingConnection(getConnection(user, password).unwrap(BaseConnection.class));
    }

    private static final class TrippingConnection extends PGXAConnection {
        TrippingConnection(BaseConnection connection) throws SQLException {
            super(connection);
        }

        @Override
        public int prepare(Xid xid) throws XAException {
            Tripwire.reach(Step.QUEUES_PREPARED);
            int vote = super.prepare(xid);
            Tripwire.reach(Step.BOTH_PREPARED);
            return vote;
        }

        @Override
        public void commit(Xid xid, boolean onePhase) throws XAException {
            Tripwire.reach(Step.QUEUES_COMMITTED);
            super.commit(xid, onePhase);
            Tripwire.reach(Step.BOTH_COMMITTED);
        }
    }
}
