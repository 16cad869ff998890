package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;

/** No provider at all: appends 1 KiB to a mapped file and forces it, which is the least that a lone sender waits for. */
public record DiskLimit() implements Workload {
    private static final int FILE_BYTES = 8 << 20;
    private static final int PAGE_BYTES = 4096;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws IOException {
        Path path = run.data().resolve("mapped");
        try (FileChannel file = FileChannel.open(
                path, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            // Page by page, since a kernel may cache a larger write as one piece, and then write all of it at each
            // force.
            while (file.size() < FILE_BYTES) {
                file.write(ByteBuffer.allocate(PAGE_BYTES));
            }
            file.force(true);
            MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, FILE_BYTES);
            forceFor(mapped, run.warmUp());
            return Map.of(Figure.RATE, forceFor(mapped, run.measuring()));
        }
    }

    /** Returns the writes a second. */
    private static double forceFor(MappedByteBuffer mapped, Duration time) {
        byte[] bytes = new byte[Payload.BYTES];
        new SplittableRandom().nextBytes(bytes);
        long startNs = System.nanoTime();
        long writes = 0;
        while (System.nanoTime() - startNs < time.toNanos()) {
            int offset = (int) (writes * bytes.length % FILE_BYTES);
            mapped.put(offset, bytes);
            mapped.force(offset, bytes.length);
            writes++;
        }
        return writes * 1e9 / (System.nanoTime() - startNs);
    }
}
