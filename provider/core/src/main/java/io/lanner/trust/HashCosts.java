package io.lanner.trust;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out what hashing each object of a stream would cost, without hashing it. A list, set, map or record hashes its
 * parts, and a shared part each time that it meets it. No code of the application's is run.
 */
final class HashCosts {
    /**
     * What hashing an object takes.
     *
     * @param steps about one for each part that is visited
     * @param isCyclic whether it leads to itself, or to an object that has not been read to its end
     * @param runsOtherCode whether it calls a {@code hashCode} of which nothing is known
     */
    record Cost(long steps, boolean isCyclic, boolean runsOtherCode) {}

    /** Visits the parts of one class's objects. */
    private interface Parts extends BiConsumer<Object, Consumer<@Nullable Object>> {}

    private record Known(Cost cost, long round) {}

    private static final Cost VALUE = new Cost(1, false, false);
    private static final Cost OTHER = new Cost(1, false, true);
    private static final Cost CYCLE = new Cost(1, true, false);
    private static final int CHARACTERS_PER_STEP = 256;
    private static final int BITS_PER_STEP = 256;

    /** Far above any limit, and low enough that no collection's sum overflows. */
    private static final long MAX_STEPS = Integer.MAX_VALUE;

    /** Not a {@code ClassValue}, which would keep Lanner's classes loaded for as long as the JDK's are. */
    private final Map<Class<?>, Optional<Parts>> partsByClass = new HashMap<>();

    private final IdentityHashMap<Object, Known> known = new IdentityHashMap<>();

    /** The unfinished objects that others lead to. The end of each begins a round, in which those others may cost more. */
    private final Set<Object> awaited = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Runnable progress;
    private long round;

    /** Takes what to call after each collection, which may end the work with an exception. */
    HashCosts(Runnable progress) {
        this.progress = progress;
    }

    /** Takes an object that has just been read to its end. */
    void add(Object object) {
        Optional<Parts> parts = partsOf(object);
        if (parts.isPresent()) {
            round += awaited.remove(object) ? 1 : 0;
            sum(object, parts.get());
        }
    }

    Cost of(@Nullable Object object) {
        if (object == null) {
            return VALUE;
        }
        Optional<Parts> parts = partsOf(object);
        if (parts.isEmpty()) {
            return ofValue(object);
        }
        Known earlier = known.get(object);
        if (earlier == null) {
            awaited.add(object);
            return CYCLE;
        }
        return earlier.cost().isCyclic() && earlier.round() != round ? sum(object, parts.get()) : earlier.cost();
    }

    private Cost sum(Object object, Parts parts) {
        known.put(object, new Known(CYCLE, round));
        Sum sum = new Sum();
        try {
            parts.accept(object, sum);
        } catch (HashingLimit.Exceeded e) {
            throw e;
        } catch (RuntimeException unfinished) {
            // It is a view of a collection that is still being read, which could not be hashed either.
            sum.isCyclic = true;
        }
        Cost cost = new Cost(Math.min(sum.steps, MAX_STEPS), sum.isCyclic, sum.runsOtherCode);
        known.put(object, new Known(cost, round));
        progress.run();
        return cost;
    }

    private static Cost ofValue(Object value) {
        long more = 0;
        if (value instanceof String text) {
            more = text.length() / CHARACTERS_PER_STEP;
        } else if (!isJdks(value.getClass()) || value instanceof URL) {
            // A URL's hash code asks a name server.
            return OTHER;
        } else if (value instanceof BigInteger number) {
            more = number.bitLength() / BITS_PER_STEP;
        } else if (value instanceof BigDecimal number) {
            more = number.unscaledValue().bitLength() / BITS_PER_STEP;
        } else if (value instanceof BitSet bits) {
            more = bits.length() / BITS_PER_STEP;
        }
        return more == 0 ? VALUE : new Cost(1 + more, false, false);
    }

    private Optional<Parts> partsOf(Object object) {
        return partsByClass.computeIfAbsent(object.getClass(), HashCosts::findParts);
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
        if (Map.class.isAssignableFrom(type) && usesJdks(type, "forEach", BiConsumer.class)) {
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

    private final class Sum implements Consumer<@Nullable Object> {
        long steps = 1;
        boolean isCyclic;
        boolean runsOtherCode;

        @Override
        public void accept(@Nullable Object part) {
            Cost cost = of(part);
            steps += cost.steps();
            isCyclic |= cost.isCyclic();
            runsOtherCode |= cost.runsOtherCode();
        }
    }
}
