package io.lanner.payara;

import java.util.Map;
import java.util.function.BiFunction;

/** One of Lanner's connection factories, as the maker of destinations and of views of itself. */
record Definer(BiFunction<String, Map<String, String>, Object> factory) {
    @SuppressWarnings("unchecked") // The factory offers this in the JDK's types, for those who cannot see its class.
    static Definer of(Object factory) {
        return new Definer((BiFunction<String, Map<String, String>, Object>) factory);
    }

    Object define(String kind, Map<String, String> properties) {
        return factory.apply(kind, properties);
    }
}
