package io.lanner.support;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Moves an {@code OutOfMemoryError} to a point where it does no harm. The JVM frees what is softly held before it throws one. So work
 * that begins only while this reserve is held has that much to finish with, and a full heap shows when the reserve is taken again.
 * There is one for the JVM, as there is one heap.
 */
public final class HeapReserve {
    /** The usual collector gives out memory by regions, of about this part of the heap, and an array of over half of one has it alone. */
    private static final int REGIONS = 2048;

    private static final long MIN_BYTES = 768 << 10;
    private static final long MAX_BYTES = 24 << 20;
    private static final int BYTES =
            (int) Math.max(MIN_BYTES, Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / REGIONS));

    /** Each attempt that fails costs full collections. */
    private static final long PAUSE_NS = MILLISECONDS.toNanos(100);

    private static final long MAX_WAIT_NS = Duration.ofSeconds(5).toNanos();

    private static volatile SoftReference<byte[]> reserve = new SoftReference<>(null);

    private HeapReserve() {}

    /** Throws {@code OutOfMemoryError} unless the reserve is held, or can be taken again. */
    public static void require() {
        if (reserve.get() == null) {
            reserve = new SoftReference<>(new byte[BYTES]);
        }
    }

    /** Waits some seconds at most for the reserve, since the caller may be what holds the heap. Tells whether it came. */
    public static boolean await() {
        return reserve.get() != null || awaitRoom();
    }

    private static boolean awaitRoom() {
        long startNs = System.nanoTime();
        do {
            try {
                require();
                return true;
            } catch (OutOfMemoryError full) {
                LockSupport.parkNanos(PAUSE_NS);
            }
        } while (System.nanoTime() - startNs < MAX_WAIT_NS);
        return false;
    }
}
