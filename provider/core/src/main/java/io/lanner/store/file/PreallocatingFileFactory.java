package io.lanner.store.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.activemq.artemis.core.io.AbstractSequentialFileFactory;
import org.apache.activemq.artemis.core.io.SequentialFile;
import org.apache.activemq.artemis.core.io.mapped.MappedSequentialFileFactory;
import org.jspecify.annotations.Nullable;

/** Artemis's mapped files with two changes: none of those that exist is listed, and each new one has its space already. */
final class PreallocatingFileFactory extends AbstractSequentialFileFactory {
    /** What the journal adds to a file's name until its header is written. */
    static final String UNFINISHED = ".tmp";

    private final Disk disk;
    private final int segmentBytes;
    private final MappedSequentialFileFactory mapped;
    private @Nullable Path retired;

    PreallocatingFileFactory(Disk disk, int segmentBytes) {
        super(disk.directory().toFile(), false, 0, 0, 1, false, null, null);
        this.disk = disk;
        this.segmentBytes = segmentBytes;
        // Reused buffers are thread-local, and would outlive an undeployment.
        this.mapped = new MappedSequentialFileFactory(disk.directory().toFile(), segmentBytes, false, 0, 0, null)
                .disableBufferReuse();
    }

    /** Says what the next file is made of: a retired segment's file, or with null, zeros. */
    void makeNextFrom(@Nullable Path file) {
        retired = file;
    }

    @Override
    public List<String> listFiles(String extension) {
        return List.of();
    }

    @Override
    public SequentialFile createSequentialFile(String name) {
        if (name.endsWith(UNFINISHED)) {
            try {
                make(disk.directory().resolve(name));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return withoutFilling(mapped.createSequentialFile(name));
    }

    @Override
    public boolean isSupportsCallbacks() {
        return false;
    }

    @Override
    public ByteBuffer allocateDirectBuffer(int size) {
        return mapped.allocateDirectBuffer(size);
    }

    @Override
    public void releaseDirectBuffer(ByteBuffer buffer) {
        mapped.releaseDirectBuffer(buffer);
    }

    @Override
    public ByteBuffer newBuffer(int size) {
        return mapped.newBuffer(size);
    }

    @Override
    public ByteBuffer wrapBuffer(byte[] bytes) {
        return mapped.wrapBuffer(bytes);
    }

    @Override
    public int getAlignment() {
        return mapped.getAlignment();
    }

    @Override
    public int calculateBlockSize(int bytes) {
        return mapped.calculateBlockSize(bytes);
    }

    @Override
    public void clearBuffer(ByteBuffer buffer) {
        mapped.clearBuffer(buffer);
    }

    private void make(Path file) throws IOException {
        if (retired == null) {
            disk.preallocate(file, segmentBytes);
            return;
        }
        Files.move(retired, file);
        try (RandomAccessFile reused = new RandomAccessFile(file.toFile(), "rw")) {
            reused.seek(MappedJournal.FILE_HEADER_BYTES);
            reused.writeLong(MappedJournal.END_MARK);
        }
    }

    /** The journal would write a new file's zeros again through its mapping, at the cost of a fault for each page. */
    private static SequentialFile withoutFilling(SequentialFile file) {
        InvocationHandler calls = (proxy, method, arguments) -> {
            try {
                return method.getName().equals("fill") ? null : method.invoke(file, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return (SequentialFile) Proxy.newProxyInstance(
                PreallocatingFileFactory.class.getClassLoader(), new Class<?>[] {SequentialFile.class}, calls);
    }
}
