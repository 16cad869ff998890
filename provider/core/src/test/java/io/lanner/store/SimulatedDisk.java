package io.lanner.store;

import io.lanner.store.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A disk that knows what has been synced. At a chosen sync it fails, as it does every later one. If the power failed, it
 * also draws what the platters hold: each unsynced sector, file size and directory entry is kept or dropped by itself,
 * which tears and reorders writes.
 */
final class SimulatedDisk extends Disk {
    private static final int SECTOR_BYTES = 512;
    private static final double[] SHARES_KEPT = {0, 0.05, 0.5, 0.95, 0.999, 1};

    private final Random random;
    private final Predicate<Path> ignoresSyncOf;
    private final Map<String, byte[]> durable = new TreeMap<>();
    private final Set<String> durableNames = new TreeSet<>();
    private int syncsLeft = Integer.MAX_VALUE;
    private boolean losesPower;
    private Map<String, byte[]> platters;

    SimulatedDisk(Path directory, long seed, Predicate<Path> ignoresSyncOf) {
        super(directory);
        this.random = new Random(seed);
        this.ignoresSyncOf = ignoresSyncOf;
    }

    /** Fails after this many more syncs. With the power on, that is a kill: what was written stays, unsynced. */
    synchronized void failAfter(int syncs, boolean losesPower) {
        this.syncsLeft = syncs;
        this.losesPower = losesPower;
    }

    synchronized boolean hasFailed() {
        return syncsLeft < 0;
    }

    /** Fails between two syncs, unless it has failed already. */
    synchronized void failNow() throws IOException {
        if (!hasFailed() && losesPower) {
            platters = drawPlatters();
        }
        syncsLeft = -1;
    }

    /** Brings the disk back, once the store is closed. */
    synchronized void restart() throws IOException {
        syncsLeft = Integer.MAX_VALUE;
        if (platters == null) {
            return;
        }
        for (String name : names()) {
            Files.delete(directory().resolve(name));
        }
        for (Map.Entry<String, byte[]> file : platters.entrySet()) {
            Files.write(directory().resolve(file.getKey()), file.getValue());
        }
        durable.clear();
        durable.putAll(platters);
        durableNames.clear();
        durableNames.addAll(platters.keySet());
        platters = null;
    }

    @Override
    protected synchronized void force(Path path, Force force) throws IOException {
        if (syncsLeft <= 0) {
            failNow();
            throw new IOException("The disk has failed");
        }
        syncsLeft--;
        if (random.nextInt(8) == 0) {
            // The kernel writes pages back when it likes, so the platters may hold an earlier state of the ring.
            durable.put("notes", mix("notes"));
        }
        if (ignoresSyncOf.test(path)) {
            return;
        }
        if (path.equals(directory())) {
            durableNames.clear();
            durableNames.addAll(names());
            durable.keySet().retainAll(durableNames);
        } else {
            durable.put(path.getFileName().toString(), Files.readAllBytes(path));
        }
    }

    private Map<String, byte[]> drawPlatters() throws IOException {
        Set<String> present = names();
        Set<String> possible = new TreeSet<>(present);
        possible.addAll(durableNames);
        Map<String, byte[]> files = new TreeMap<>();
        for (String name : possible) {
            if ((present.contains(name) && durableNames.contains(name)) || random.nextBoolean()) {
                files.put(name, mix(name));
            }
        }
        return files;
    }

    private byte[] mix(String name) throws IOException {
        byte[] synced = durable.getOrDefault(name, new byte[0]);
        byte[] written;
        try {
            written = Files.readAllBytes(directory().resolve(name));
        } catch (NoSuchFileException deleted) {
            return synced;
        }
        byte[] mixed = Arrays.copyOf(synced, random.nextBoolean() ? synced.length : written.length);
        double kept = SHARES_KEPT[random.nextInt(SHARES_KEPT.length)];
        int end = Math.min(mixed.length, written.length);
        for (int start = 0; start < end; start += SECTOR_BYTES) {
            if (random.nextDouble() < kept) {
                // Now and then a sector is itself cut short.
                int length = random.nextInt(1000) == 0 ? random.nextInt(SECTOR_BYTES) : SECTOR_BYTES;
                System.arraycopy(written, start, mixed, start, Math.min(length, end - start));
            }
        }
        return mixed;
    }

    /** Leaves out the lock files: they are empty, and opening one would release this process's lock. */
    private Set<String> names() throws IOException {
        try (Stream<Path> files = Files.list(directory())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("lock"))
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }
}
