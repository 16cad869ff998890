package io.lanner.engine;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The last exception that each of the most recently failed messages caused, for its dead letter. A restart forgets them. */
final class LastErrors {
    private static final int MAX_MESSAGES = 4096;

    /** By the message's id, the latest last. */
    private final Map<Long, String> errors = new LinkedHashMap<>();

    void put(Entry entry, String error) {
        errors.remove(entry.id);
        errors.put(entry.id, error);
        if (errors.size() > MAX_MESSAGES) {
            errors.remove(errors.keySet().iterator().next());
        }
    }

    Optional<String> of(Entry entry) {
        return Optional.ofNullable(errors.get(entry.id));
    }

    void left(Entry entry) {
        if (entry.strikes > 0) {
            errors.remove(entry.id);
        }
    }
}
