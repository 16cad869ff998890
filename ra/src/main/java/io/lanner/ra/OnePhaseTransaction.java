package io.lanner.ra;

import io.lanner.spi.message.Encoder;
import io.lanner.spi.session.BranchId;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.LocalTransactionException;
import java.util.UUID;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** A container's local transaction: a branch with an id of its own, which commits in one phase. */
final class OnePhaseTransaction implements LocalTransaction {
    private static final int FORMAT_ID = 0x4C4E5452; // "LNTR"

    private final XAResource resource;
    private @Nullable Xid current;

    OnePhaseTransaction(XAResource resource) {
        this.resource = resource;
    }

    @Override
    public synchronized void begin() throws ResourceException {
        Xid xid =
                new BranchId(FORMAT_ID, new Encoder().putUuid(UUID.randomUUID()).toBytes(), new byte[0]);
        try {
            resource.start(xid, XAResource.TMNOFLAGS);
        } catch (XAException e) {
            throw new LocalTransactionException(e.getMessage(), e);
        }
        current = xid;
    }

    @Override
    public synchronized void commit() throws ResourceException {
        Xid xid = take();
        try {
            resource.end(xid, XAResource.TMSUCCESS);
            resource.commit(xid, true);
        } catch (XAException e) {
            throw new LocalTransactionException(e.getMessage(), e);
        }
    }

    @Override
    public synchronized void rollback() throws ResourceException {
        try {
            resource.rollback(take());
        } catch (XAException e) {
            throw new LocalTransactionException(e.getMessage(), e);
        }
    }

    private Xid take() throws LocalTransactionException {
        Xid xid = current;
        if (xid == null) {
            throw new LocalTransactionException("No local transaction has begun.");
        }
        current = null;
        return xid;
    }
}
