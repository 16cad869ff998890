package io.lanner.store.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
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
    private @Nullable SequentialFile newest;
    private long newestId;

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
        newest = null;
    }

    /** Returns the id of the last file that it has made. */
    long newestId() {
        return newestId;
    }

    /** Unmaps and deletes what a failed attempt to make a file has left. */
    void discardNext() throws Exception {
        if (newest != null) {
            newest.close();
            Files.deleteIfExists(newest.getJavaFile().toPath());
        }
    }

    /** Returns the file behind one that this has made. Calls on it allocate nothing. */
    static SequentialFile unwrap(SequentialFile file) {
        return ((WithoutFilling) Proxy.getInvocationHandler(file)).file();
    }

    @Override
    public List<String> listFiles(String extension) {
        return List.of();
    }

    @Override
    public SequentialFile createSequentialFile(String name) {
        SequentialFile file = mapped.createSequentialFile(name);
        newest = file;
        if (name.endsWith(UNFINISHED)) {
            newestId = Long.parseLong(name.replaceAll("\\D", ""));
            try {
                make(disk.directory().resolve(name));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return (SequentialFile) Proxy.newProxyInstance(
                PreallocatingFileFactory.class.getClassLoader(),
                new Class<?>[] {SequentialFile.class},
                new WithoutFilling(file));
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
        Path old = retired;
        if (old == null) {
            disk.preallocate(file, segmentBytes);
            return;
        }
        disk.access(() -> Files.move(old, file));
        try (RandomAccessFile reused = disk.openOrCreate(file)) {
            reused.seek(MappedJournal.FILE_HEADER_BYTES);
            reused.writeLong(MappedJournal.END_MARK);
        }
    }

    /** The journal would write a new file's zeros again through its mapping, at the cost of a fault for each page. */
    private record WithoutFilling(SequentialFile file) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            try {
                return method.getName().equals("fill") ? null : method.invoke(file, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }
}
