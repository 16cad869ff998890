package io.lanner.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows of longs ordered by a long key, in pages of primitive arrays. A row costs eight bytes for its key and eight for
 * each column that is in use on its page, which is what lets millions of messages be indexed in a small heap.
 *
 * <p>The table has one cursor. {@link #find}, {@link #seek} and {@link #insert} place it; the other methods work on
 * the row under it. Not thread-safe, even for reading. A call that runs out of memory leaves the rows as they were.
 *
 * @param <T> the type of the object that a row may carry
 */
public final class SortedTable<T> {
    private static final int PAGE_ROWS = 256;
    private static final int MIN_ROWS = 8;

    /** A page's own object and its array of columns, and the head of each other array. */
    private static final int PAGE_BYTES = 80;

    private static final int ARRAY_BYTES = 16;

    private final int columnCount;
    private final LongConsumer meter;

    /** In key order. Only a table's sole page is ever empty. */
    private final ArrayList<Page> pages = new ArrayList<>();

    private int pageIndex;
    private Page page;
    private int row;
    private long size;
    private long pageBytes;
    private long meteredBytes;

    public SortedTable(int columnCount) {
        this(columnCount, bytes -> {});
    }

    /** The meter hears of each change in the heap that it takes. An empty one counts as taking none, so clear one before dropping it. */
    public SortedTable(int columnCount, LongConsumer meter) {
        this.columnCount = columnCount;
        this.meter = meter;
        this.page = new Page(columnCount, MIN_ROWS);
        pages.add(page);
        measure(page);
    }

    public long size() {
        return size;
    }

    public void clear() {
        pages.clear();
        pages.add(new Page(columnCount, MIN_ROWS));
        turnTo(0);
        size = 0;
        pageBytes = 0;
        measure(page);
    }

    /** Moves to the row with this key and returns true, or else to where that would be inserted, which may be past a page's last row. */
    public boolean find(long key) {
        if (page.size() == 0 || key < page.firstKey() || key > page.keys[page.end - 1]) {
            turnTo(lastPageStartingAtOrBefore(key));
        }
        // A queue's rows come at one end and go at the other.
        if (page.size() == 0 || key > page.keys[page.end - 1]) {
            row = page.end;
            return false;
        }
        if (key <= page.firstKey()) {
            row = page.start;
            return key == page.firstKey();
        }
        int found = Arrays.binarySearch(page.keys, page.start, page.end, key);
        row = found >= 0 ? found : -found - 1;
        return found >= 0;
    }

    /** Moves to the first row whose key is at least this one, if there is one. */
    public boolean seek(long key) {
        return find(key) || settle();
    }

    /** Moves to the last row whose key is below this one, if there is one. */
    public boolean seekBefore(long key) {
        find(key);
        if (row == page.start) {
            if (pageIndex == 0) {
                return false;
            }
            turnTo(pageIndex - 1);
            row = page.end;
        }
        row--;
        return true;
    }

    /** Moves to the following row, if there is one. */
    public boolean next() {
        row++;
        return settle();
    }

    /** Moves to the row with this key, after adding it with zeros if it is missing. */
    public void insert(long key) {
        if (find(key)) {
            return;
        }
        if (page.size() == PAGE_ROWS) {
            makeRoom();
        }
        row = page.open(row);
        page.keys[row] = key;
        size++;
        measure(page);
    }

    /** Removes the current row. The cursor must be placed again afterwards. */
    public void remove() {
        page.close(row);
        size--;
        measure(page);
        if (page.size() == 0 && pages.size() > 1) {
            pages.remove(pageIndex);
            pageBytes -= page.measuredBytes;
            turnTo(0);
            measure(page);
        }
    }

    public long key() {
        return page.keys[row];
    }

    public long get(int column) {
        long[] values = page.columns[column];
        return values == null ? 0 : values[row];
    }

    public void set(int column, long value) {
        long[] values = page.columns[column];
        if (values == null) {
            if (value == 0) {
                return;
            }
            values = new long[page.keys.length];
            page.columns[column] = values;
            page.isMeasured = false;
            measure(page);
        }
        values[row] = value;
    }

    @SuppressWarnings("unchecked") // Only attach() stores objects.
    public @Nullable T attachment() {
        return page.attachments == null ? null : (T) page.attachments[row];
    }

    public void attach(@Nullable T attachment) {
        if (page.attachments == null) {
            if (attachment == null) {
                return;
            }
            page.attachments = new @Nullable Object[page.keys.length];
            page.isMeasured = false;
            measure(page);
        }
        page.attachments[row] = attachment;
    }

    private int lastPageStartingAtOrBefore(long key) {
        int low = 0;
        int high = pages.size() - 1;
        if (high == 0 || key >= pages.get(high).firstKey()) {
            return high;
        }
        if (key < pages.get(1).firstKey()) {
            return 0;
        }
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (pages.get(middle).firstKey() <= key) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private boolean settle() {
        if (row < page.end) {
            return true;
        }
        if (pageIndex + 1 == pages.size()) {
            return false;
        }
        turnTo(pageIndex + 1);
        return true;
    }

    /** Splits a full page at the cursor rather than in half, so that rising keys leave full pages behind. */
    private void makeRoom() {
        pages.ensureCapacity(pages.size() + 1);
        if (row < page.end) {
            Page upper = page.splitFrom(row);
            pages.add(pageIndex + 1, upper);
            measure(upper);
            return;
        }
        boolean nextHasRoom =
                pageIndex + 1 < pages.size() && pages.get(pageIndex + 1).size() < PAGE_ROWS / 2;
        if (!nextHasRoom) {
            pages.add(pageIndex + 1, new Page(columnCount, pageIndex + 1 == pages.size() ? PAGE_ROWS : MIN_ROWS));
        }
        turnTo(pageIndex + 1);
    }

    private void measure(Page changed) {
        if (!changed.isMeasured) {
            long bytes = changed.bytes();
            pageBytes += bytes - changed.measuredBytes;
            changed.measuredBytes = bytes;
            changed.isMeasured = true;
        }
        long bytes = size == 0 ? 0 : pageBytes;
        if (bytes != meteredBytes) {
            meter.accept(bytes - meteredBytes);
            meteredBytes = bytes;
        }
    }

    private void turnTo(int index) {
        pageIndex = index;
        page = pages.get(index);
        row = page.start;
    }

    /** Rows lie from {@code start} to {@code end}, so that taking the first one moves nothing. */
    private static final class Page {
        long[] keys;
        long[] @Nullable [] columns;

        @Nullable
        Object @Nullable [] attachments;

        int start;
        int end;
        long measuredBytes;
        boolean isMeasured;

        Page(int columnCount, int rows) {
            keys = new long[rows];
            columns = new long[columnCount] @Nullable [];
        }

        int size() {
            return end - start;
        }

        long bytes() {
            long arrayBytes = ARRAY_BYTES + (long) Long.BYTES * keys.length;
            long bytes = PAGE_BYTES + arrayBytes + (attachments == null ? 0 : arrayBytes / 2);
            for (long[] values : columns) {
                bytes += values == null ? 0 : arrayBytes;
            }
            return bytes;
        }

        long firstKey() {
            return keys[start];
        }

        /** Makes an empty row before the given one, and returns where it is. */
        int open(int before) {
            int at = before;
            if (start > 0 && at < end) {
                move(start, start - 1, at - start);
                start--;
                at--;
            } else {
                if (end == keys.length) {
                    at -= start;
                    copyFrom(this, start, end, size() * 2);
                }
                move(at, at + 1, end - at);
                end++;
            }
            clear(at);
            return at;
        }

        void close(int at) {
            move(start, start + 1, at - start);
            clear(start);
            start++;
            if (keys.length > MIN_ROWS && size() < keys.length / MIN_ROWS) {
                try {
                    copyFrom(this, start, end, size() * 2);
                } catch (OutOfMemoryError full) {
                    // The next removal tries again.
                }
            }
        }

        Page splitFrom(int at) {
            Page upper = new Page(columns.length, 0);
            upper.copyFrom(this, at, end, end - at);
            copyFrom(this, start, at, at - start + 1);
            return upper;
        }

        /** Replaces this page's arrays by new ones that hold some of a page's rows. */
        private void copyFrom(Page source, int from, int to, int wantedRows) {
            int rows = Math.max(MIN_ROWS, Math.min(PAGE_ROWS, wantedRows));
            long[] newKeys = Arrays.copyOfRange(source.keys, from, from + rows);
            long[] @Nullable [] newColumns = new long[columns.length] @Nullable [];
            for (int column = 0; column < columns.length; column++) {
                long[] values = source.columns[column];
                newColumns[column] = values == null ? null : Arrays.copyOfRange(values, from, from + rows);
            }
            @Nullable Object[] objects = source.attachments;
            if (objects != null) {
                attachments = new @Nullable Object[rows];
                System.arraycopy(objects, from, attachments, 0, to - from);
            }
            keys = newKeys;
            columns = newColumns;
            start = 0;
            end = to - from;
            isMeasured = false;
        }

        private void move(int from, int to, int rows) {
            if (rows == 0) {
                return;
            }
            System.arraycopy(keys, from, keys, to, rows);
            for (long[] values : columns) {
                if (values != null) {
                    System.arraycopy(values, from, values, to, rows);
                }
            }
            if (attachments != null) {
                System.arraycopy(attachments, from, attachments, to, rows);
            }
        }

        private void clear(int at) {
            for (long[] values : columns) {
                if (values != null) {
                    values[at] = 0;
                }
            }
            if (attachments != null) {
                attachments[at] = null;
            }
        }
    }
}
