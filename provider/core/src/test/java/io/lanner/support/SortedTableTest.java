package io.lanner.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedTableTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void agreesWithATreeMap(long seed) {
        Random random = new Random(seed);
        AtomicLong metered = new AtomicLong();
        SortedTable<String> table = new SortedTable<>(2, metered::addAndGet);
        NavigableMap<Long, Long> model = new TreeMap<>();
        long rising = 100_000;
        long falling = 50_000;
        for (int step = 0; step < 60_000; step++) {
            boolean growing = step / 10_000 % 2 == 0;
            long key = switch (random.nextInt(4)) {
                case 0 -> rising++;
                case 1 -> falling--;
                case 2 -> 0;
                default -> falling + random.nextLong(rising - falling);
            };
            if (random.nextInt(10) < (growing ? 8 : 1)) {
                long value = random.nextInt(3) == 0 ? 0 : random.nextLong();
                table.insert(key);
                assertThat(table.get(1)).isEqualTo(model.getOrDefault(key, 0L));
                table.set(1, value);
                table.attach(value % 2 == 0 ? null : "v" + value);
                model.put(key, value);
            } else {
                assertThat(table.seekBefore(key) ? table.key() : null).isEqualTo(model.lowerKey(key));
                Long found = model.ceilingKey(key);
                assertThat(table.find(key)).isEqualTo(model.containsKey(key));
                assertThat(table.seek(key)).isEqualTo(found != null);
                if (found != null) {
                    assertRow(table, found, model.remove(found));
                    table.remove();
                }
            }
            if (step % 5000 == 0) {
                assertSame(table, model);
                assertThat(metered.get()).isGreaterThanOrEqualTo(model.size() * (long) Long.BYTES);
            }
        }
        assertSame(table, model);
        while (table.seek(0)) {
            table.remove();
        }
        assertThat(metered).hasValue(0);
    }

    @Test
    void metersEightBytesForEachColumnInUse() {
        AtomicLong metered = new AtomicLong();
        SortedTable<Void> table = new SortedTable<>(3, metered::addAndGet);
        for (long key = 1; key <= 100_000; key++) {
            table.insert(key);
            table.set(1, key);
        }
        assertThat(metered.get()).isBetween(1_600_000L, 1_700_000L);
        table.clear();
        assertThat(metered).hasValue(0);
    }

    private static void assertSame(SortedTable<String> table, NavigableMap<Long, Long> model) {
        boolean more = table.seek(0);
        for (Map.Entry<Long, Long> row : model.entrySet()) {
            assertThat(more).isTrue();
            assertRow(table, row.getKey(), row.getValue());
            more = table.next();
        }
        assertThat(more).isFalse();
        assertThat(table.size()).isEqualTo(model.size());
    }

    private static void assertRow(SortedTable<String> table, long key, long value) {
        assertThat(table.key()).isEqualTo(key);
        assertThat(table.get(0)).isZero();
        assertThat(table.get(1)).isEqualTo(value);
        assertThat(table.attachment()).isEqualTo(value % 2 == 0 ? null : "v" + value);
    }
}
