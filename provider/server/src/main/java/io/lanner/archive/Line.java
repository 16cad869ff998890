package io.lanner.archive;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One JSON object that is being written. Fields that have their default value are left out. */
final class Line {
    private static final Set<Object> DEFAULTS = Set.of("", false, 0, 0L, Map.of(), List.of());

    final Map<String, Object> fields = new LinkedHashMap<>();

    Line with(String name, Object value) {
        Object json = value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value;
        return withExact(name, DEFAULTS.contains(json) ? null : json);
    }

    Line with(String name, @Nullable UUID id) {
        return withExact(name, id == null ? null : id.toString());
    }

    /** Leaves out only a null, for a field where an empty value means something else. */
    Line withExact(String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }
}
