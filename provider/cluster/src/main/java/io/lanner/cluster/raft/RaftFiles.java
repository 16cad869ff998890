package io.lanner.cluster.raft;

import io.lanner.store.file.Directories;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;

/** What Ratis keeps for one cluster: a vote, the members and the log. It must be stopped, except where it says otherwise. */
public record RaftFiles(Path directory) {
    private static final String VOTE = "raft-meta";
    private static final String MEMBERS = "raft-meta.conf";

    /** Takes entries in order. */
    interface Visitor {
        void visit(LogEntryProto entry) throws IOException;
    }

    public static RaftFiles in(Path raft, UUID cluster) {
        return in(raft.resolve(cluster.toString()));
    }

    public static RaftFiles in(Path group) {
        return new RaftFiles(group.resolve("current"));
    }

    boolean hasVote() {
        return Files.exists(directory.resolve(VOTE));
    }

    /** Makes the log fit to go on from a store that includes this entry, or fails if it does not reach back to it. */
    void repair(TermIndex stored) throws IOException {
        for (RaftLogFile file : files(Comparator.naturalOrder())) {
            if (file.last().isEmpty()) {
                file.dropTornEntry();
            }
        }
        // A copy has taken the store's place, and includes all of this that was ever committed.
        if (lastEntry().filter(last -> last.compareTo(stored) >= 0).isEmpty()) {
            forgetLog();
        }
        List<RaftLogFile> files = files(Comparator.naturalOrder());
        if (!files.isEmpty() && files.get(0).first() > stored.getIndex() + 1) {
            throw new IOException("the store is older than the log's first entry");
        }
    }

    /** Syncs what a process that was killed may have left unsynced, and the directories that Ratis has made. */
    void syncAll() throws IOException {
        Optional<Path> open = openFile();
        if (open.isPresent()) {
            try (FileChannel channel = FileChannel.open(open.get(), StandardOpenOption.WRITE)) {
                channel.force(true);
            }
        }
        for (String above : List.of(".", "..", "../..", "../../..")) {
            Directories.sync(directory.resolve(above).normalize());
        }
    }

    /** Makes a new file or a new vote outlast a power failure: Ratis syncs only contents. It may be running. */
    void syncNames() throws IOException {
        Directories.sync(directory);
    }

    /** Returns the file of the log that is being written. Ratis may be running. */
    Optional<Path> openFile() throws IOException {
        return files(Comparator.reverseOrder()).stream()
                .filter(file -> file.last().isEmpty())
                .map(RaftLogFile::path)
                .findFirst();
    }

    void forEach(Visitor visitor) throws IOException {
        for (RaftLogFile file : files(Comparator.naturalOrder())) {
            for (LogEntryProto entry : file.entries()) {
                visitor.visit(entry);
            }
        }
    }

    public Optional<TermIndex> lastEntry() throws IOException {
        for (RaftLogFile file : files(Comparator.reverseOrder())) {
            List<LogEntryProto> entries = file.entries();
            if (!entries.isEmpty()) {
                return Optional.of(TermIndex.valueOf(entries.get(entries.size() - 1)));
            }
        }
        return Optional.empty();
    }

    /** Returns the last entry that can go while this much stays, or -1. Ratis may be running. */
    public long lastBeyond(long keptBytes) throws IOException {
        long bytes = 0;
        for (RaftLogFile file : files(Comparator.reverseOrder())) {
            if (file.last().isPresent() && bytes >= keptBytes) {
                return file.last().getAsLong();
            }
            bytes += file.last().isPresent() ? Files.size(file.path()) : 0;
        }
        return RaftLog.INVALID_LOG_INDEX;
    }

    /** Keeps only the vote. Ratis would prefer its own list of members to the store's, which is newer. */
    private void forgetLog() throws IOException {
        Directories.delete(directory.resolve(MEMBERS));
        for (RaftLogFile file : files(Comparator.naturalOrder())) {
            Directories.delete(file.path());
        }
    }

    private List<RaftLogFile> files(Comparator<Long> order) throws IOException {
        if (!Files.exists(directory)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.list(directory)) {
            return paths.flatMap(path -> RaftLogFile.at(path).stream())
                    .sorted(Comparator.comparing(RaftLogFile::first, order))
                    .toList();
        }
    }
}
