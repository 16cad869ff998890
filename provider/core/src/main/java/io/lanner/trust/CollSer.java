package io.lanner.trust;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the documented serialized form of {@code List.of}, {@code Set.of} and {@code Map.of} in place of the JDK's class,
 * which fills a table in one step that no limit could end. A stream takes it only under that class's simple name.
 */
public final class CollSer implements Serializable {
    public static final String REPLACES = "java.util.CollSer";

    private static final long serialVersionUID = 6309168927139932177L;
    private static final int KIND_MASK = 0xff;
    private static final int LIST = 1;
    private static final int SET = 2;
    private static final int MAP = 3;
    private static final int LIST_WITH_NULLS = 4;
    private static final int SLOTS_PER_KEY = 2;

    /** The stream that reads one. */
    public interface Source {
        HashingLimit limit();

        /** Has the stream's filter check the number of elements, as the JDK's class would. */
        void checkArray(int length) throws IOException;
    }

    /** The stream sets it. */
    private int tag;

    private transient @Nullable Object collection;

    private CollSer() {}

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        if (!(in instanceof Source source)) {
            throw new InvalidObjectException("This class is not one that streams name");
        }
        in.defaultReadObject();
        int length = in.readInt();
        source.checkArray(length);
        List<Object> elements = new ArrayList<>(length);
        for (int i = 0; i < length; i++) {
            elements.add(in.readObject());
        }
        collection = switch (tag & KIND_MASK) {
            case LIST -> List.copyOf(elements);
            case LIST_WITH_NULLS -> elements.stream().toList();
            case SET -> {
                tryFilling(elements, 1, source.limit());
                yield Set.of(elements.toArray());
            }
            case MAP -> {
                tryFilling(elements, 2, source.limit());
                yield Map.ofEntries(IntStream.range(0, (length + 1) / 2)
                        .mapToObj(i -> Map.entry(elements.get(2 * i), elements.get(2 * i + 1)))
                        .toArray(Map.Entry<?, ?>[]::new));
            }
            default -> throw new InvalidObjectException("An unmodifiable collection has the unknown kind " + tag);
        };
    }

    private Object readResolve() throws InvalidObjectException {
        if (collection == null) {
            throw new InvalidObjectException("An unmodifiable collection has no elements");
        }
        return collection;
    }

    /** Makes the comparisons that the JDK's table will. It puts each key in the first free slot from that of its hash code. */
    private static void tryFilling(List<Object> elements, int elementsPerKey, HashingLimit limit) {
        limit.meet(Set.class);
        int keys = elements.size() / elementsPerKey;
        // The JDK has no table for these, and so does not hash a key that may not have been read to its end.
        if (elements.size() <= 2) {
            return;
        }
        @Nullable Object[] table = new Object[keys * SLOTS_PER_KEY];
        for (int i = 0; i < keys; i++) {
            Object key = elements.get(i * elementsPerKey);
            int slot = Math.floorMod(key.hashCode(), table.length);
            while (table[slot] != null && !key.equals(table[slot])) {
                slot = (slot + 1) % table.length;
                limit.checkTime();
            }
            table[slot] = key;
            limit.checkTime();
        }
    }
}
