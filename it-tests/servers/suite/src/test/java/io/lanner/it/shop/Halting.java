package io.lanner.it.shop;

import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A resource that ends the JVM when it is told to commit, so the transaction is decided and the others are only prepared. */
public final class Halting implements XAResource {
    @Override
    public void commit(Xid xid, boolean onePhase) {
        Runtime.getRuntime().halt(1);
    }

    @Override
    public int prepare(Xid xid) {
        return XA_OK;
    }

    @Override
    public Xid[] recover(int flag) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}
}
