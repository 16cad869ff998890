package io.lanner.cluster;

import static java.util.Objects.requireNonNull;

import io.lanner.embedded.DataDirectory;
import io.lanner.spi.Snapshot;
import io.lanner.store.Directories;
import io.lanner.store.NewStore;
import io.lanner.store.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A member's data directory, and the steps that change what it is. A crash in any of them leaves it as it was before, or
 * as {@link #tidy} finishes it.
 */
final class MemberFiles {
    private final Path directory;
    private final Path cluster;

    MemberFiles(Path directory) {
        this.directory = directory;
        this.cluster = DataDirectory.clusterIn(directory);
    }

    Path directory() {
        return directory;
    }

    Path store() {
        return DataDirectory.storeIn(directory);
    }

    /** Returns where Ratis keeps its log, its vote and the members. */
    Path raft() {
        return cluster.resolve("raft");
    }

    LogFiles log() {
        return new LogFiles(raft());
    }

    boolean hasReplica() {
        return DataDirectory.isMember(directory) && DataDirectory.hasStore(directory);
    }

    /** Tells whether it has a single queue manager's store, or a backup. */
    boolean hasOwnStore() {
        return !DataDirectory.isMember(directory) && DataDirectory.hasStore(directory);
    }

    /** Tells whether it has yet to see itself among the members. One that has, and does not, was removed. */
    boolean isJoining() {
        return Files.exists(joining());
    }

    void joined() throws IOException {
        Directories.delete(joining());
    }

    void found(Bookmark bookmark) throws IOException {
        Directories.delete(cluster);
        Replica.found(store(), bookmark);
        Directories.createPrivate(cluster);
    }

    /** Makes it a single queue manager's. */
    void leave() throws IOException {
        Path left = directory.resolve("cluster.left");
        Directories.delete(left);
        Directories.move(cluster, left);
        Directories.delete(left);
    }

    void receiveCopy(Snapshot snapshot, Origin origin) throws IOException {
        if (!hasReplica()) {
            Directories.createPrivate(cluster);
            Directories.delete(raft());
            Directories.createPrivate(joining());
        }
        NewStore.copied(copy(), origin, snapshot, bytes -> {});
    }

    /** Puts a copy that is complete in the store's place, and deletes those that are not. Ratis must be stopped. */
    void tidy() throws IOException {
        if (Files.exists(copy())) {
            log().delete();
            Directories.delete(store());
            Directories.move(copy(), store());
        }
        Directories.delete(requireNonNull(copy().getParent()));
    }

    private Path copy() {
        return cluster.resolve("copy").resolve("store");
    }

    private Path joining() {
        return cluster.resolve("joining");
    }
}
