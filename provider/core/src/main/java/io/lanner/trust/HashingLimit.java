package io.lanner.trust;

import java.lang.reflect.MalformedParameterizedTypeException;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the work of filling the sets and maps in one serialized object. Shared parts can make one hash code take
 * exponential time, and colliding keys a table quadratic time, and neither can be interrupted. So the steps that a key will
 * take are counted before its table gets it.
 */
public final class HashingLimit {
    /** A few seconds' work. Tens of thousands of keys that all share one large table stay within it. */
    private static final long BASE_STEPS = 500_000_000;

    private static final long STEPS_PER_BYTE = 50;

    /** A key of rows that share one table comes to the square of its size. Only sharing at many levels comes to more. */
    private static final long KEY_STEPS_PER_BYTE = 1000;

    private static final long MIN_KEY_STEPS = 5_000_000;

    /** Says why an object's keys are refused. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        Exceeded(String reason) {
            super(reason);
        }
    }

    private final HashCosts costs = new HashCosts(this);
    private final Map<Class<?>, Boolean> ordered = new HashMap<>();
    private final long maxSteps;
    private final long maxKeySteps;
    private double steps;

    public HashingLimit(long streamBytes, long maxSteps) {
        this.maxKeySteps = Math.max(MIN_KEY_STEPS, streamBytes * KEY_STEPS_PER_BYTE);
        this.maxSteps = maxSteps;
    }

    public static long stepsFor(long streamBytes) {
        return BASE_STEPS + streamBytes * STEPS_PER_BYTE;
    }

    /** Counts the hashing of one key. */
    void countHashing(double more) {
        steps += more;
        if (more > maxKeySteps || steps > maxSteps) {
            throw exceeded(
                    "share so many parts, each of which is hashed every time that it is met,",
                    more > maxKeySteps ? maxKeySteps : maxSteps);
        }
    }

    void countComparing(double more) {
        steps += more;
        if (steps > maxSteps) {
            throw exceeded("have so many hash codes that collide", maxSteps);
        }
    }

    /** Counts the filling of a table of {@code Set.of} or {@code Map.of}, which compares keys whatever their hash codes. */
    void fillUnmodifiable(List<?> keys) {
        keys.forEach(key -> countHashing(costs.ofHashing(key)));
        int[] passed = costs.keysPassed(keys);
        for (int i = 0; i < passed.length; i++) {
            if (passed[i] > 0) {
                // One step of each comparison has been counted with the search for a slot.
                countComparing(passed[i] * (costs.ofComparing(keys.get(i)) - 1));
            }
        }
    }

    private static Exceeded exceeded(String fault, long most) {
        return new Exceeded("the keys of its sets and maps " + fault + " that they take more than " + most
                + " steps. Send them in a list, or use other keys.");
    }

    /** Tells whether a {@code HashMap} sorts keys of this class that collide, and so need not compare each with all. */
    private static boolean isOrdered(Class<?> type) {
        try {
            return Comparable.class.isAssignableFrom(type)
                    && Arrays.stream(type.getGenericInterfaces())
                            .anyMatch(each -> each instanceof ParameterizedType generic
                                    && generic.getRawType() == Comparable.class
                                    && generic.getActualTypeArguments()[0] == type);
        } catch (TypeNotPresentException | MalformedParameterizedTypeException absent) {
            // Reading the key does not need the classes that its interfaces name.
            return false;
        }
    }

    /** The keys that have one hash code. */
    private static final class Collision {
        final Object first;
        int keys = 1;

        /** What comparing takes, summed over the keys. It is worked out once there are two. */
        double steps;

        Collision(Object first) {
            this.first = first;
        }
    }

    /** The keys of one {@code HashMap}, or of another table that compares only those with the same hash code. */
    final class Table {
        private final Map<Integer, Collision> byHash = new HashMap<>();

        /** The keys, for as long as the table can sort them all. */
        private @Nullable List<Object> sortable = new ArrayList<>();

        private int @Nullable [] chains;

        /** Makes it a {@code Hashtable}, which sorts nothing, and goes through all the keys in a slot. */
        void chainIn(int slots) {
            sortable = null;
            chains = new int[slots];
        }

        void add(Object key) {
            countHashing(costs.ofHashing(key));
            List<Object> earlier = sortable;
            if (earlier != null) {
                if (earlier.isEmpty() ? isSortable(key) : earlier.get(0).getClass() == key.getClass()) {
                    earlier.add(key);
                    return;
                }
                sortable = null;
                earlier.forEach(this::compare);
            }
            compare(key);
        }

        private boolean isSortable(Object key) {
            return key instanceof String || ordered.computeIfAbsent(key.getClass(), HashingLimit::isOrdered);
        }

        private void compare(Object key) {
            int hash = key.hashCode();
            if (chains != null) {
                // Each link of a long chain is a miss in the processor's cache.
                countComparing(4.0 * chains[(hash & Integer.MAX_VALUE) % chains.length]++);
            }
            Collision others = byHash.putIfAbsent(hash, new Collision(key));
            if (others != null) {
                if (others.keys == 1) {
                    others.steps = costs.ofComparing(others.first);
                }
                double own = costs.ofComparing(key);
                countComparing(others.keys + (others.keys * own + others.steps) / 2);
                others.keys++;
                others.steps += own;
            }
        }
    }
}
