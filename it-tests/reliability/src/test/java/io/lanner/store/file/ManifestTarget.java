package io.lanner.store.file;

import io.lanner.api.MessageQueueException;
import io.lanner.it.fuzz.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** Reads a manifest as a start does. The input is given the right checksum wherever its length leaves room for one. */
@NullMarked
public final class ManifestTarget implements Target {
    private static final int LENGTH_OFFSET = 12;
    private static final int SEED_BYTES = 128;

    private final Path directory;

    public ManifestTarget(Path directory) {
        this.directory = directory;
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        Path elsewhere = Files.createDirectories(directory.resolve("seed"));
        Manifest manifest = Manifest.create(elsewhere);
        manifest.add(1, 4096);
        manifest.add(2, 4096);
        manifest.seal(1, 100, 1, JournalPosition.START);
        manifest.write(new Disk(elsewhere));
        return List.of(Arrays.copyOf(Files.readAllBytes(Manifest.file(elsewhere)), SEED_BYTES));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Overwrite.file(Manifest.file(directory), withChecksum(input));
        try {
            Manifest.refuseNewerFormat(directory);
            return Manifest.read(directory, remark -> {}).isPresent();
        } catch (MessageQueueException refusal) {
            return false;
        }
    }

    private static byte[] withChecksum(byte[] input) {
        ByteBuffer copy = ByteBuffer.wrap(input.clone());
        int length = input.length >= LENGTH_OFFSET + Integer.BYTES ? copy.getInt(LENGTH_OFFSET) : -1;
        if (length >= 0 && length <= input.length - Integer.BYTES) {
            copy.putInt(length, Checksums.of(input, 0, length));
        }
        return copy.array();
    }
}
