package io.lanner.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.exceptions.StateMachineException;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** What Ratis calls. It passes entries on to the replica, and wakes the member when there is something to act on. */
final class ReplicaMachine extends BaseStateMachine {
    private final Replica replica;
    private final Applier applier;
    private final Lender lender;
    private final Signal signal;
    private volatile boolean isTooFarBehind;
    private volatile boolean isDismissed;
    private volatile @Nullable Throwable failure;

    ReplicaMachine(Replica replica, Lender lender, Signal signal) {
        this.replica = replica;
        this.applier = new Applier(replica);
        this.lender = lender;
        this.signal = signal;
        setLastAppliedTermIndex(replica.stored().entry());
    }

    /** Tells whether the leader no longer has the entries that this member lacks. */
    boolean isTooFarBehind() {
        return isTooFarBehind;
    }

    /** Tells whether the others have said that this is no longer a member. */
    boolean isDismissed() {
        return isDismissed;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    void failed(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        signal.wake();
    }

    /** A member can lose the lead and win it back before its engine hears of that. The engine's state is then stale. */
    @Override
    public TransactionContext preAppendTransaction(TransactionContext transaction) throws IOException {
        ByteString entry = transaction.getClientRequest().getMessage().getContent();
        long term = division().getInfo().getCurrentTerm();
        if (!EntryWriter.isBarrier(entry) && EntryWriter.termOf(entry) != term) {
            throw new StateMachineException("It was written for an earlier term", false);
        }
        return transaction;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        apply(transaction.getLogEntry());
        return completedFuture(Message.EMPTY);
    }

    /** Takes an entry of Ratis's own, which names the members. */
    @Override
    public void notifyTermIndexUpdated(long term, long index) {
        try {
            apply(division().getRaftLog().get(index));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        signal.wake();
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        TermIndex entry = replica.stored().entry();
        return entry.getIndex() < 0 ? null : new FileListSnapshotInfo(List.of(), entry);
    }

    @Override
    public CompletableFuture<Message> queryStale(Message request, long minIndex) {
        try {
            return completedFuture(Message.valueOf(lender.answer(request.getContent())));
        } catch (IOException | RuntimeException e) {
            return failedFuture(new StateMachineException(String.valueOf(e.getMessage()), e));
        }
    }

    /** The member stops Ratis, copies a store and starts again, so the future is never completed. */
    @Override
    public CompletableFuture<TermIndex> notifyInstallSnapshotFromLeader(RoleInfoProto role, TermIndex firstKept) {
        isTooFarBehind = true;
        signal.wake();
        return new CompletableFuture<>();
    }

    @Override
    public void notifyLeaderReady() {
        signal.wake();
    }

    @Override
    public void notifyNotLeader(Collection<TransactionContext> unconfirmed) {
        signal.wake();
    }

    @Override
    public void notifyLeaderChanged(RaftGroupMemberId self, RaftPeerId leader) {
        signal.wake();
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        failed(cause);
    }

    @Override
    public void notifyServerShutdown(RoleInfoProto role, boolean wholeServer) {
        isDismissed |= !wholeServer;
        signal.wake();
    }

    private RaftServer.Division division() throws IOException {
        return getServer().join().getDivision(getGroupId());
    }

    private void apply(LogEntryProto entry) {
        try {
            applier.apply(entry);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Ratis stops too, rather than go on to the next entry.
            failed(e);
            throw new IllegalStateException("Cannot apply entry " + entry.getIndex(), e);
        }
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    }
}
