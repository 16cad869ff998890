package io.lanner.cluster.raft;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.cluster.replica.AppliedPosition;
import io.lanner.cluster.replica.Replica;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.DataDirectory;
import io.lanner.spi.admin.Snapshot;
import io.lanner.store.NewStore;
import io.lanner.store.SnapshotSource;
import io.lanner.store.file.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;

/**
 * A member's data directory, and the steps that change what it is. A crash in any of them leaves it as it was before, or
 * as {@link #installCopy} or a second try finishes it.
 */
public final class MemberFiles {
    private static final String JOINING = "joining";
    private static final String OWNER = "member";

    private final Path directory;
    private final Path cluster;

    /** Where {@link #cluster} is made and taken apart, so that it comes and goes in one step. */
    private final Path aside;

    public MemberFiles(Path directory) {
        this.directory = directory;
        this.cluster = DataDirectory.clusterIn(directory);
        this.aside = directory.resolve("cluster.tmp");
    }

    public Path directory() {
        return directory;
    }

    public Path store() {
        return DataDirectory.storeIn(directory);
    }

    /** Returns Ratis's directory. */
    public Path raft() {
        return cluster.resolve("raft");
    }

    public boolean hasReplica() {
        return DataDirectory.isMember(directory) && DataDirectory.hasStore(directory);
    }

    /** Tells whether it has a single queue manager's store, or a backup. */
    public boolean hasOwnStore() {
        return !DataDirectory.isMember(directory) && DataDirectory.hasStore(directory);
    }

    /** Tells whether it has yet to see itself among the members. One that has, and does not, was removed. */
    public boolean isJoining() {
        return Files.exists(cluster.resolve(JOINING));
    }

    /** Returns the member whose votes and log it holds, if it holds any. */
    Optional<String> owner() throws IOException {
        Path file = cluster.resolve(OWNER);
        return hasReplica() && Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
    }

    public void joined() throws IOException {
        Directories.delete(cluster.resolve(JOINING));
    }

    public void bootstrap(String managerName, MemberAddress first) throws IOException {
        leave();
        Replica.bootstrap(store(), AppliedPosition.bootstrapping(managerName, first));
        beginJoining(first.name());
    }

    void receiveCopy(String member, Snapshot snapshot, SnapshotSource source) throws IOException {
        if (!hasReplica()) {
            leave();
            beginJoining(member);
        }
        NewStore.copied(copy(), source, snapshot, bytes -> {});
    }

    /** Puts a copy that is complete in the store's place, and deletes those that are not. Ratis must be stopped. */
    public void installCopy() throws IOException {
        if (Files.exists(copy())) {
            Directories.delete(store());
            Directories.move(copy(), store());
        }
        Directories.delete(requireNonNull(copy().getParent()));
    }

    /** Returns Ratis's files, once they fit a store. A member that had lost them would vote without what it confirmed. */
    public RaftFiles openLog(AppliedPosition stored) {
        RaftFiles log = RaftFiles.in(raft(), stored.cluster());
        if (!log.hasVote() && !isJoining()) {
            throw unfit("it is missing, or another cluster's", null);
        }
        return repaired(log, stored);
    }

    /** Returns the last entry of a stopped member's log, without opening its store, or -1. */
    public long lastLogged() {
        try (Stream<Path> clusters = Files.list(raft())) {
            Optional<Path> only = clusters.findAny();
            Optional<TermIndex> last =
                    only.isEmpty() ? Optional.empty() : RaftFiles.in(only.get()).lastEntry();
            return last.map(TermIndex::getIndex).orElse(RaftLog.INVALID_LOG_INDEX);
        } catch (IOException | IllegalStateException unreadable) {
            return RaftLog.INVALID_LOG_INDEX;
        }
    }

    /** Makes it a single queue manager's, with every change in its log. */
    public void detach() throws IOException {
        // First, so that it cannot run as a member again once its store has entries that were never committed.
        Path detached = cluster.resolve("detached");
        try (Replica replica = Replica.open(store())) {
            joined();
            if (Files.exists(raft())) {
                Directories.move(raft(), detached);
            }
            AppliedPosition stored = replica.stored();
            EntryApplier applier = new EntryApplier(replica);
            repaired(RaftFiles.in(detached, stored.cluster()), stored).forEach(entry -> {
                if (entry.getIndex() > stored.entry().getIndex()) {
                    applier.apply(entry);
                }
            });
        }
        leave();
    }

    private RaftFiles repaired(RaftFiles log, AppliedPosition stored) {
        try {
            log.repair(stored.entry());
            return log;
        } catch (IOException | IllegalStateException e) {
            throw unfit(RaftReplies.describe(e), e);
        }
    }

    private MessageQueueException unfit(String why, @Nullable Throwable cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                "Cannot use the log in " + cluster + ": " + why + ". Move " + store()
                        + " away, and the member copies the" + " leader's. If no other member is left, move " + cluster
                        + " away instead, to keep what the store has.",
                cause);
    }

    private void beginJoining(String member) throws IOException {
        Directories.createPrivate(aside);
        Files.writeString(aside.resolve(OWNER), member, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        Directories.createPrivate(aside.resolve(JOINING));
        Directories.move(aside, cluster);
    }

    private void leave() throws IOException {
        Directories.delete(aside);
        if (Files.exists(cluster)) {
            Directories.move(cluster, aside);
            Directories.delete(aside);
        }
    }

    private Path copy() {
        return cluster.resolve("copy").resolve("store");
    }
}
