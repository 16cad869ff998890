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
final class CollSer implements Serializable {
    static final String REPLACES = "java.util.CollSer";

    private static final long serialVersionUID = 6309168927139932177L;
    private static final int KIND_MASK = 0xff;
    private static final int LIST = 1;
    private static final int SET = 2;
    private static final int MAP = 3;
    private static final int LIST_WITH_NULLS = 4;

    /** The stream sets it. */
    private int tag;

    private transient @Nullable Object collection;

    private CollSer() {}

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        if (!(in instanceof LimitedObjectStream source)) {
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
                count(elements, 1, source.limit);
                yield Set.of(elements.toArray());
            }
            case MAP -> {
                count(elements, 2, source.limit);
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

    private static void count(List<Object> elements, int elementsPerKey, HashingLimit limit) {
        // The JDK has no table for two, and so does not hash a key that may not have been read to its end.
        if (elements.size() > 2) {
            limit.fillUnmodifiable(IntStream.range(0, elements.size() / elementsPerKey)
                    .mapToObj(i -> elements.get(i * elementsPerKey))
                    .toList());
        }
    }
}
