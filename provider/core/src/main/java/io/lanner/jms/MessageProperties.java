package io.lanner.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message's properties. Any name is taken, since trace headers and other providers' messages have dots and hyphens. */
final class MessageProperties {
    private final Map<String, @Nullable Object> values;
    private boolean writable;

    MessageProperties(Map<String, @Nullable Object> values, boolean writable) {
        this.values = values;
        this.writable = writable;
    }

    boolean contains(String name) {
        return values.containsKey(name);
    }

    @Nullable
    Object get(String name) {
        return values.get(name);
    }

    Set<String> names() {
        return Collections.unmodifiableSet(values.keySet());
    }

    void set(String name, @Nullable Object value) throws JMSException {
        Conversions.checkName(name);
        if (!writable) {
            throw new MessageNotWriteableException(
                    "A received message's properties are read-only. Call clearProperties first.");
        }
        values.put(name, Conversions.toPropertyValue(value));
    }

    void clear() {
        values.clear();
        writable = true;
    }
}
