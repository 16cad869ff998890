package io.lanner.cluster;

import io.lanner.store.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;

/** The files of Ratis's log, each a run of entries. Ratis must be stopped, except where it says otherwise. */
record LogFiles(Path directory) {
    /** Ratis's own way to list them deletes one that is still empty, even under a running server. */
    private static final Pattern NAME = Pattern.compile("log_(?:inprogress_)?(\\d+)(?:-(\\d+))?");

    /** Takes entries in order. */
    interface Visitor {
        void visit(LogEntryProto entry) throws IOException;
    }

    /** One file. It has no last entry while it is being written. */
    private record Segment(Path file, long first, OptionalLong last) {}

    void forEach(Visitor visitor) throws IOException {
        for (Segment segment : segments(Comparator.naturalOrder())) {
            for (LogEntryProto entry : entriesIn(segment)) {
                visitor.visit(entry);
            }
        }
    }

    Optional<TermIndex> lastEntry() throws IOException {
        for (Segment segment : segments(Comparator.reverseOrder())) {
            List<LogEntryProto> entries = entriesIn(segment);
            if (!entries.isEmpty()) {
                return Optional.of(TermIndex.valueOf(entries.get(entries.size() - 1)));
            }
        }
        return Optional.empty();
    }

    /** Returns the last entry that can go while this much stays, or -1. Ratis may be running. */
    long lastBeyond(long keptBytes) throws IOException {
        long bytes = 0;
        for (Segment segment : segments(Comparator.reverseOrder())) {
            if (segment.last().isPresent() && bytes >= keptBytes) {
                return segment.last().getAsLong();
            }
            bytes += segment.last().isPresent() ? Files.size(segment.file()) : 0;
        }
        return RaftLog.INVALID_LOG_INDEX;
    }

    /** Leaves the member's vote, which lies beside them. */
    void delete() throws IOException {
        for (Segment segment : segments(Comparator.naturalOrder())) {
            Directories.delete(segment.file());
        }
    }

    private List<Segment> segments(Comparator<Long> order) throws IOException {
        if (!Files.exists(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(directory)) {
            return files.flatMap(file -> parse(file).stream())
                    .sorted(Comparator.comparing(Segment::first, order))
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    private static Optional<Segment> parse(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (!name.matches()) {
            return Optional.empty();
        }
        OptionalLong last =
                name.group(2) == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(name.group(2)));
        return Optional.of(new Segment(file, Long.parseLong(name.group(1)), last));
    }

    private static List<LogEntryProto> entriesIn(Segment segment) throws IOException {
        List<LogEntryProto> entries = new ArrayList<>();
        LogSegmentPath path = LogSegmentPath.matchLogSegment(segment.file());
        if (path != null) {
            LogSegment.readSegmentFile(
                    segment.file().toFile(),
                    path.getStartEnd(),
                    RaftOptions.SHIPMENT,
                    RaftServerConfigKeys.Log.CorruptionPolicy.EXCEPTION,
                    null,
                    entries::add);
        }
        return entries;
    }
}
