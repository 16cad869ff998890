package io.lanner.store.file;

import java.util.function.LongToIntFunction;

/** Runs a CRC backward. A CRC is linear in its input, so one result gives 32 equations, which Gaussian elimination solves. */
final class CrcSolver {
    private CrcSolver() {}

    /** Returns the 32 bits for which a CRC has this result. The function must put them side by side in an otherwise fixed input. */
    static long inputFor(int result, LongToIntFunction crc) {
        int base = crc.applyAsInt(0);
        // Each row holds a change of the result above the change of the input that causes it.
        long[] rowsByTopBit = new long[Integer.SIZE];
        for (int bit = 0; bit < Integer.SIZE; bit++) {
            long input = 1L << bit;
            long row = reduce((long) (crc.applyAsInt(input) ^ base) << Integer.SIZE | input, rowsByTopBit);
            rowsByTopBit[Long.numberOfLeadingZeros(row)] = row;
        }
        return reduce((long) (result ^ base) << Integer.SIZE, rowsByTopBit);
    }

    private static long reduce(long row, long[] rowsByTopBit) {
        long reduced = row;
        for (int top = 0; top < Integer.SIZE; top++) {
            if (Long.numberOfLeadingZeros(reduced) == top) {
                reduced ^= rowsByTopBit[top];
            }
        }
        return reduced;
    }
}
