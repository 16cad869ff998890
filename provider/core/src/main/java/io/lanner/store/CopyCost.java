package io.lanner.store;

import io.lanner.store.file.Frame;
import java.util.List;

/**
 * What copying some steps forward writes.
 *
 * @param largestStep no step is longer, and so no more is left unused at the end of a segment
 */
record CopyCost(long bytes, int largestStep) {
    /** Each put comes with a delete for the one that it replaces. */
    private static final int PUT_OVERHEAD_BYTES = Frame.PUT_BYTES + Frame.DELETE_BYTES;

    static CopyCost of(List<Frame.Put> puts, int deletes) {
        long bytes = (long) deletes * Frame.DELETE_BYTES;
        int largest = 0;
        for (Frame.Put put : puts) {
            bytes += PUT_OVERHEAD_BYTES + put.length();
            largest = Math.max(largest, put.length());
        }
        return new CopyCost(bytes, PUT_OVERHEAD_BYTES + largest);
    }

    static CopyCost of(Segment segment) {
        return new CopyCost(
                segment.neededBytes + (long) segment.livePuts * Frame.DELETE_BYTES,
                PUT_OVERHEAD_BYTES + segment.largestPart);
    }

    /** Returns how much it takes of empty segments of this size. They are smaller than the source after a start on a full disk. */
    long spreadOver(int segmentBytes) {
        return bytes <= segmentBytes ? bytes : bytes + (bytes / (segmentBytes - largestStep)) * largestStep;
    }
}
