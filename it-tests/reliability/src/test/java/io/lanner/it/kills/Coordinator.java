package io.lanner.it.kills;

import io.lanner.it.kills.Report.Step;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * The least that a transaction manager must be. It has one branch at a time, so its log is the number of the last one
 * that it decided to commit. The log needs no sync, since a kill keeps the page cache.
 */
final class Coordinator implements AutoCloseable {
    /** A branch, known by its number. */
    record Branch(long number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    private final RandomAccessFile log;
    private long lastBranch;

    Coordinator(Path file, int life) throws IOException {
        this.log = new RandomAccessFile(file.toFile(), "rw");
        this.lastBranch = (long) life << Integer.SIZE;
    }

    Branch newBranch() {
        lastBranch++;
        return new Branch(lastBranch);
    }

    void decideToCommit(Branch branch) throws IOException {
        log.seek(0);
        // One write, where writeLong would make eight.
        log.write(branch.getGlobalTransactionId());
    }

    /** Finishes the branches that a kill left in doubt. One with no decision in the log is rolled back. */
    void resolve(XAResource resource) throws IOException, XAException {
        long decided = log.length() == 0 ? 0 : log.readLong();
        for (Xid xid : resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN)) {
            if (ByteBuffer.wrap(xid.getGlobalTransactionId()).getLong() == decided) {
                resource.commit(xid, false);
                Report.of(Step.RESOLVED_BY_COMMIT).print();
            } else {
                resource.rollback(xid);
                Report.of(Step.RESOLVED_BY_ROLLBACK).print();
            }
        }
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
