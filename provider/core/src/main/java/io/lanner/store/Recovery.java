package io.lanner.store;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Checks a store, builds its index and seals its tail. Nothing is written until everything has been checked. */
final class Recovery {
    private static final Logger LOG = System.getLogger(Recovery.class.getName());

    private final Disk disk;
    private final Path directory;
    private final RecordIndex index = new RecordIndex();

    Recovery(Disk disk) {
        this.disk = disk;
        this.directory = disk.directory;
    }

    RecordIndex index() {
        return index;
    }

    /** Returns the manifest, in which every segment is now sealed. */
    Manifest recover() throws IOException {
        Set<Long> onDisk = MappedJournal.segmentsIn(directory);
        Consumer<String> warn = remark -> LOG.log(Level.WARNING, remark);
        Manifest manifest = readManifest(directory, onDisk, warn);
        Tail tail = endOpenSegments(directory, manifest, warn);
        for (Map.Entry<Long, Integer> segment : manifest.lengths().entrySet()) {
            replay(segment.getKey(), segment.getValue(), manifest.salt());
        }
        onDisk.removeAll(manifest.lengths().keySet());
        for (long segment : onDisk) {
            checkNotNewer(directory, segment, manifest);
        }

        // A killed process leaves its last frames in the page cache only, and sealing vouches for them.
        for (long segment : tail.wholeLengths().keySet()) {
            disk.sync(MappedJournal.file(directory, segment));
        }
        manifest.write(disk);
        disk.syncDirectory();
        for (long segment : onDisk) {
            Files.delete(MappedJournal.file(directory, segment));
        }
        MappedJournal.deleteUnfinished(directory);
        if (!tail.isTorn()) {
            trimSealed(manifest);
        }
        return manifest;
    }

    /** Gives back what earlier runs left unused of their last segments, so that restarting uses up no space. */
    private void trimSealed(Manifest manifest) throws IOException {
        for (Map.Entry<Long, Integer> segment : manifest.lengths().entrySet()) {
            Path file = MappedJournal.file(directory, segment.getKey());
            if (Files.size(file) > segment.getValue() + Frame.MAX_BYTES / 2) {
                Disk.truncate(file, segment.getValue());
            }
        }
    }

    static Manifest readManifest(Path directory, Set<Long> segments, Consumer<String> remarks) throws IOException {
        Optional<Manifest> manifest = Manifest.read(directory, remarks);
        if (manifest.isEmpty() && !segments.isEmpty()) {
            throw Faults.damaged(Manifest.file(directory), "and its copy are missing or unreadable");
        }
        return manifest.orElseGet(() -> Manifest.create(directory));
    }

    /** Seals the open segments after their last whole batch, in memory only. */
    static Tail endOpenSegments(Path directory, Manifest manifest, Consumer<String> remarks) throws IOException {
        Tail tail = new Tail(directory, manifest);
        List<Long> open = new ArrayList<>();
        for (Map.Entry<Long, Integer> segment : manifest.lengths().entrySet()) {
            if (segment.getValue() < 0) {
                tail.examine(segment.getKey(), -segment.getValue());
                open.add(segment.getKey());
            }
        }
        tail.check();
        if (tail.isTorn()) {
            remarks.accept("The last write to " + directory + " was cut short by a crash, and is dropped.");
        }
        open.forEach(manifest::remove);
        tail.wholeLengths()
                .forEach((segment, length) ->
                        manifest.seal(segment, length, tail.end().sequence(), tail.end()));
        return tail;
    }

    private void replay(long id, int length, long salt) throws IOException {
        try (SegmentScanner scanner = new SegmentScanner(directory, id, salt)) {
            // A tiny file counts as a small segment, so that many of them are worth copying into one.
            Segment segment =
                    index.add(id, MappedJournal.file(directory, id), Math.max(length, JournalStore.MIN_SEGMENT_BYTES));
            Frame.Visitor indexer = index.indexer(segment);
            while (scanner.position() < length) {
                scanner.nextSealed().accept(indexer);
            }
            index.written(segment, length);
            index.seal(segment);
        }
    }

    /** A file that is not listed was freed or never used, unless the manifest is older than the segments. */
    static void checkNotNewer(Path directory, long segment, Manifest manifest) throws IOException {
        if (segment <= manifest.lastSegment()) {
            return;
        }
        try (SegmentScanner scanner = new SegmentScanner(directory, segment, manifest.salt())) {
            if (scanner.skipToWholeFrame()) {
                throw Faults.damaged(MappedJournal.file(directory, segment), "is newer than the manifest");
            }
        }
    }
}
