package io.lanner.store;

import io.lanner.log.Change;
import io.lanner.log.LogReader;
import io.lanner.store.file.DamageException;
import io.lanner.store.file.DirectoryLock;
import io.lanner.store.file.Frame;
import io.lanner.store.file.Manifest;
import io.lanner.store.file.MappedJournal;
import io.lanner.store.file.Parts;
import io.lanner.store.file.RingFormat;
import io.lanner.store.file.SaltRecovery;
import io.lanner.store.file.SegmentScanner;
import io.lanner.store.file.StoreErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A stopped store as far as it can be read, and what is wrong with it. It changes nothing, and keeps the store locked.
 *
 * <p>It goes on where {@link Recovery} refuses. Damage that can be located costs only the put that it is in. From any other
 * damaged frame it takes the puts whose own checksums hold, but no delete, since a delete has none: a message may come back, but
 * none is removed by mistake.
 */
public final class SalvageScan implements LogReader, AutoCloseable {
    /** Hears what a salvage scan finds. */
    public interface Findings {
        void damage(String description);

        /** Takes a record that cannot be read whole, with the beginning of its value as it now stands. */
        void lost(long key, byte[] beginning);

        /** Takes something that the next start repairs by itself. */
        void remark(String description);
    }

    /** Stands for the length of a segment that no manifest vouches for. */
    private static final int UNKNOWN_LENGTH = Integer.MAX_VALUE;

    private final Path directory;
    private final Findings findings;
    private final DirectoryLock lock;
    private final Indexer indexer;
    private final RecordIndex index = new RecordIndex();
    private final RecordReader reader = new RecordReader(index);
    /** What the unsynced writes put, and what is not to be shown because they delete it or a part of it is lost. */
    private final NavigableMap<Long, byte[]> unsynced = new TreeMap<>();

    private final Set<Long> hidden = new HashSet<>();
    /** The puts that failed their checksums and that no later frame has deleted. */
    private final Map<Long, byte[]> broken = new TreeMap<>();

    private long salt;
    private long ringSequence;

    private SalvageScan(Path directory, Findings findings) throws IOException {
        this.directory = directory;
        this.findings = findings;
        this.indexer = new Indexer(index, damage -> findings.damage(damage.finding()));
        this.lock = DirectoryLock.forReading(directory);
    }

    public static SalvageScan of(Path directory, Findings findings) {
        try {
            if (!Files.isDirectory(directory)) {
                throw StoreErrors.noStore(directory);
            }
            Manifest.refuseNewerFormat(directory);
            SalvageScan salvage = new SalvageScan(directory, findings);
            try {
                salvage.scan();
                return salvage;
            } catch (IOException | RuntimeException e) {
                salvage.close();
                throw e;
            }
        } catch (IOException e) {
            throw StoreErrors.cannotRead(directory, e);
        }
    }

    @Override
    public void replay(Visitor visitor) {
        unsynced.forEach(visitor::visit);
        for (long key = index.nextKey(0); key >= 0; key = index.nextKey(key + 1)) {
            if (!hidden.contains(key)) {
                visitor.visit(key, reader.readPart(key));
            }
        }
    }

    @Override
    public byte[] read(long key) {
        byte[] write = unsynced.get(key);
        return write != null ? write : reader.read(key, 0);
    }

    @Override
    public void close() {
        reader.close();
        lock.close();
    }

    private void scan() throws IOException {
        for (Map.Entry<Long, Integer> segment : lengths().entrySet()) {
            try {
                scan(segment.getKey(), segment.getValue());
            } catch (DamageException e) {
                findings.damage(e.finding());
            } catch (IOException e) {
                findings.damage(MappedJournal.file(directory, segment.getKey()) + " cannot be read: " + e);
            }
        }
        RingFormat.Recovered recovered = new RingFormat(salt).read(directory, ringSequence, findings::remark);
        for (Change.Step write : recovered.change().steps()) {
            hidden.add(write.key());
            unsynced.compute(
                    write.key(),
                    (key, earlier) -> write.isDelete() ? null : write.pieces().get(0));
        }
        List<Indexer.DamagedPut> damaged = indexer.liveDamage(recovered.keys(), findings::remark);
        damaged.forEach(put -> findings.damage(put.asException().finding()));
        for (Indexer.DamagedPut put : damaged) {
            if (put.put().key() == put.recordKey() && hidden.add(put.recordKey())) {
                findings.lost(put.recordKey(), put.beginning().array());
            }
        }
        Set<Long> lackingLaterParts =
                damaged.stream().map(Indexer.DamagedPut::recordKey).collect(Collectors.toSet());
        broken.forEach((key, value) -> {
            if (key < Parts.STRIDE && index.find(key) == null && hidden.add(key)) {
                findings.lost(key, value);
            }
        });
        for (long key = index.nextKey(0); key >= 0; key = index.nextKey(key + 1)) {
            if ((!index.hasEveryPart(key) || lackingLaterParts.contains(key)) && hidden.add(key)) {
                findings.lost(key, reader.readPart(key));
            }
        }
    }

    /** Returns how far to read each segment. */
    private NavigableMap<Long, Integer> lengths() throws IOException {
        Set<Long> onDisk = MappedJournal.segmentsIn(directory);
        NavigableMap<Long, Integer> lengths = new TreeMap<>();
        Manifest manifest;
        try {
            manifest = Recovery.readManifest(directory, onDisk, findings::remark);
        } catch (DamageException e) {
            findings.damage(e.finding());
            salt = SaltRecovery.deduce(directory, onDisk);
            onDisk.forEach(segment -> lengths.put(segment, UNKNOWN_LENGTH));
            return lengths;
        }
        salt = manifest.salt();
        try {
            Recovery.endOpenSegments(directory, manifest, findings::remark);
        } catch (DamageException e) {
            findings.damage(e.finding());
        }
        ringSequence = manifest.synced().ringSequence();
        manifest.lengths().forEach((segment, length) -> lengths.put(segment, length < 0 ? UNKNOWN_LENGTH : length));
        for (long segment : onDisk) {
            try {
                Recovery.checkNotNewer(directory, segment, manifest);
            } catch (DamageException e) {
                findings.damage(e.finding());
                lengths.put(segment, UNKNOWN_LENGTH);
            }
        }
        return lengths;
    }

    private void scan(long id, int length) throws IOException {
        try (SegmentScanner scanner = new SegmentScanner(directory, id, salt)) {
            Segment segment = index.add(id, MappedJournal.file(directory, id), scanner.fileLength());
            index.written(segment, scanner.fileLength());

            int end = Math.min(length, scanner.fileLength());
            while (scanner.position() < end) {
                Frame frame = indexer.applyNext(scanner, segment);
                if (frame == null) {
                    passDamage(scanner, segment, end, length != UNKNOWN_LENGTH);
                } else {

                    forgetDeleted(frame);
                    ringSequence = Math.max(ringSequence, frame.position().ringSequence());
                }
            }
            if (length != UNKNOWN_LENGTH && end < length) {
                findings.damage(segment.file + " has been cut short, from " + length + " bytes to " + end);
            }
        }
    }

    private void forgetDeleted(Frame frame) throws IOException {
        if (broken.isEmpty()) {
            return;
        }
        frame.accept(new Frame.Visitor() {
            @Override
            public void put(long key, int valueOffset, int length) {}

            @Override
            public void delete(long key, long subjectSegment) {
                broken.remove(key);
            }
        });
    }

    /** Rescues what it can of the frame that should start here, and moves to the next one. */
    private void passDamage(SegmentScanner scanner, Segment segment, int end, boolean isSealed) throws IOException {
        int start = scanner.position();
        boolean clean = scanner.isAtCleanEnd();
        boolean goesOn =
                (!clean && scanner.skipRecord(start, rescue(scanner.remains(), segment))) || scanner.skipToWholeFrame();
        if (isSealed || !clean || goesOn) {
            findings.damage(
                    segment.file + " is damaged between bytes " + start + " and " + Math.min(scanner.position(), end));
        }
    }

    /** Returns how much of the frame made sense. */
    private int rescue(Frame remains, Segment segment) {
        return remains.rescue((key, valueOffset, length, isWhole) -> {
            if (!isWhole) {
                broken.put(key, remains.value(valueOffset, Math.min(length, Indexer.BEGINNING_BYTES)));
            } else if (index.find(key) == null) {
                // The key may be what is damaged, so this replaces nothing.
                index.put(key, segment, valueOffset, length);
            }
        });
    }
}
