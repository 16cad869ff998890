package io.lanner.trust;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out the steps that a key's {@code hashCode} and {@code equals} take, about one for each part that they visit. A
 * list, set, map or record visits its parts, and a shared part each time that it meets it. Anything else is one part.
 */
final class HashCosts {
    /** Visits the parts of one class's objects. */
    private interface Parts extends BiConsumer<Object, Consumer<@Nullable Object>> {}

    private record Cost(double hashing, double comparing) {}

    private static final Cost ONE = new Cost(1, 1);
    private static final Cost BEGUN = new Cost(0, 0);
    private static final int CHARACTERS_PER_STEP = 64;
    private static final int BITS_PER_STEP = 256;

    /** Most keys have fewer collections than this, and are walked faster without remembering them. */
    private static final int SMALL_KEY = 32;

    /** Not a {@code ClassValue}, which would keep Lanner's classes loaded for as long as the JDK's are. */
    private final Map<Class<?>, Optional<Parts>> partsByClass = new HashMap<>();

    private final HashingLimit limit;

    HashCosts(HashingLimit limit) {
        this.limit = limit;
    }

    double ofHashing(@Nullable Object key) {
        return new Walk(false).of(key).hashing();
    }

    /** Returns about the most that {@code equals} takes. It hashes parts of the key, so that must have been counted. */
    double ofComparing(@Nullable Object key) {
        return new Walk(true).of(key).comparing();
    }

    /** Returns how many others each key passes in a table like that of {@code Set.of}, on its way to the first free slot. */
    int[] keysPassed(List<?> keys) {
        int[] passed = new int[keys.size()];
        BitSet taken = new BitSet();
        int slots = 2 * keys.size();
        for (int i = 0; i < passed.length; i++) {
            int first = Math.floorMod(Objects.hashCode(keys.get(i)), slots);
            int free = taken.nextClearBit(first);
            free = free < slots ? free : slots + taken.nextClearBit(0);
            taken.set(free % slots);
            passed[i] = free - first;
            limit.countComparing(passed[i]);
        }
        return passed;
    }

    /** One key's walk. Nothing is kept for the next, since a part that is still being read may have grown by then. */
    private final class Walk {
        private final boolean looksUp;
        private @Nullable IdentityHashMap<Object, Cost> known;
        private int collections;

        /** Takes whether to count the look-ups by which sets and maps are compared. */
        Walk(boolean looksUp) {
            this.looksUp = looksUp;
        }

        Cost of(@Nullable Object object) {
            if (object == null || object instanceof String || object instanceof Number) {
                return ofValue(object);
            }
            Optional<Parts> parts = partsByClass.computeIfAbsent(object.getClass(), HashCosts::findParts);
            if (parts.isEmpty()) {
                return ofValue(object);
            }
            if (++collections <= SMALL_KEY) {
                return sum(object, parts.get());
            }
            if (known == null) {
                known = new IdentityHashMap<>();
            }
            Cost cost = known.putIfAbsent(object, BEGUN);
            if (cost == null) {
                cost = sum(object, parts.get());
                known.put(object, cost);
            } else if (cost.equals(BEGUN)) {
                throw new HashingLimit.Exceeded(
                        "a set or a map has a key that holds itself, and so has no hash code. Use another key.");
            }
            return cost;
        }

        private Cost sum(Object object, Parts parts) {
            if (looksUp && (object instanceof Set || object instanceof Map)) {
                return sumTable(object, parts);
            }
            double[] sums = {1, 1};
            parts.accept(object, part -> {
                Cost cost = of(part);
                sums[0] += cost.hashing();
                sums[1] += cost.comparing();
            });
            return new Cost(sums[0], sums[1]);
        }

        /** Two tables are compared by looking up each key of one in the other, and twice if its value is null. */
        private Cost sumTable(Object table, Parts parts) {
            List<@Nullable Object> keys = new ArrayList<>();
            List<@Nullable Object> values = new ArrayList<>();
            parts.accept(
                    table, part -> (table instanceof Map && keys.size() > values.size() ? values : keys).add(part));
            List<Cost> keyCosts = keys.stream().map(this::of).toList();
            keyCosts.forEach(key -> limit.countHashing(key.hashing()));
            int[] passed = keysPassed(keys);
            double hashing = 1;
            double comparing = 1;
            for (int i = 0; i < passed.length; i++) {
                Cost key = keyCosts.get(i);
                int compared = table instanceof CopyOnWriteArraySet ? passed.length : 1 + passed[i];
                int lookUps = i < values.size() && values.get(i) == null ? 2 : 1;
                hashing += key.hashing();
                comparing += lookUps * (key.hashing() + compared * key.comparing());
            }
            for (Object value : values) {
                Cost cost = of(value);
                hashing += cost.hashing();
                comparing += cost.comparing();
            }
            return new Cost(hashing, comparing);
        }
    }

    private static Cost ofValue(@Nullable Object value) {
        int more = 0;
        if (value instanceof String text) {
            more = text.length() / CHARACTERS_PER_STEP;
        } else if (value instanceof BigInteger number) {
            more = number.bitLength() / BITS_PER_STEP;
        } else if (value instanceof BigDecimal number) {
            more = number.unscaledValue().bitLength() / BITS_PER_STEP;
        } else if (value instanceof BitSet bits) {
            more = bits.length() / BITS_PER_STEP;
        }
        // A string keeps its hash code.
        return more == 0 ? ONE : new Cost(value instanceof String ? 1 : 1 + more, 1 + more);
    }

    private static Optional<Parts> findParts(Class<?> type) {
        if (type.isRecord()) {
            // The compiler's is final, and hashes every component.
            return Modifier.isFinal(method(type, "hashCode").getModifiers())
                    ? Optional.of(componentsOf(type))
                    : Optional.empty();
        }
        if ((List.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type)) && usesJdks(type, "iterator")) {
            // Not forEach, which a subclass may have overridden.
            return Optional.of(
                    (object, part) -> ((Collection<?>) object).iterator().forEachRemaining(part));
        }
        if (Map.class.isAssignableFrom(type)
                && !IdentityHashMap.class.isAssignableFrom(type)
                && usesJdks(type, "forEach", BiConsumer.class)) {
            return Optional.of((object, part) -> ((Map<?, ?>) object).forEach((key, value) -> {
                part.accept(key);
                part.accept(value);
            }));
        }
        if (Map.Entry.class.isAssignableFrom(type) && usesJdks(type, "getKey") && usesJdks(type, "getValue")) {
            return Optional.of((object, part) -> {
                part.accept(((Map.Entry<?, ?>) object).getKey());
                part.accept(((Map.Entry<?, ?>) object).getValue());
            });
        }
        return Optional.empty();
    }

    private static Parts componentsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>(Arrays.asList(type.getDeclaredFields()));
        fields.removeIf(field ->
                Modifier.isStatic(field.getModifiers()) || field.getType().isPrimitive() || !field.trySetAccessible());
        return (object, part) -> {
            for (Field field : fields) {
                try {
                    part.accept(field.get(object));
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException("It has been made accessible", e);
                }
            }
        };
    }

    /**
     * Tells whether a class hashes, and gives its parts, as one of the JDK's collections does. The JDK's abstract classes
     * and interfaces would ask the application's code for them.
     */
    private static boolean usesJdks(Class<?> type, String name, Class<?>... parameters) {
        Class<?> base = type;
        while (!isJdks(base)) {
            base = base.getSuperclass();
        }
        return !Modifier.isAbstract(base.getModifiers())
                && base != Object.class
                && isJdks(method(type, "hashCode").getDeclaringClass())
                && isJdks(method(type, name, parameters).getDeclaringClass());
    }

    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        try {
            return type.getMethod(name, parameters);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Its interface has that method", e);
        }
    }

    private static boolean isJdks(Class<?> type) {
        return type.getClassLoader() == null;
    }
}
