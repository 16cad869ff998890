package io.lanner.engine.export;

import io.lanner.api.ErrorCode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** An import's items of one kind, by their names and in their order. */
final class Declared<K, V> {
    private final String kind;
    private final Map<K, V> known = new LinkedHashMap<>();

    Declared(String kind) {
        this.kind = kind;
    }

    V add(K name, V value) {
        if (known.putIfAbsent(name, value) != null) {
            throw ErrorCode.MQ_ERROR_QUEUE_EXISTS.because(kind + " '" + name + "' is declared twice.");
        }
        return value;
    }

    V get(K name) {
        V value = known.get(name);
        if (value == null) {
            throw ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.because(kind + " '" + name + "' has not been declared.");
        }
        return value;
    }

    Collection<V> all() {
        return known.values();
    }
}
