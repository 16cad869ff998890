package io.lanner.install.wildfly;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One of WildFly's management operations. Its text is a line for {@code jboss-cli}, in which any value stays a value. */
record CliOperation(String address, String name, Map<String, Object> parameters) {
    static CliOperation of(String address, String name) {
        return new CliOperation(address, name, Map.of());
    }

    static CliOperation write(String address, String attribute, String value) {
        return of(address, "write-attribute").with("name", attribute).with("value", value);
    }

    /** Returns the address of a child. The root's is empty. */
    static String child(String parent, String type, String name) {
        return parent + "/" + type + "=" + quote(name);
    }

    /** Takes a text, a number, a list or a map, as WildFly's JSON has them. */
    CliOperation with(String parameter, Object value) {
        Map<String, Object> all = new LinkedHashMap<>(parameters);
        all.put(parameter, value);
        return new CliOperation(address, name, all);
    }

    @Override
    public String toString() {
        return address + ":" + name
                + parameters.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + text(parameter.getValue()))
                        .collect(joining(",", "(", ")"));
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(CliOperation::text).collect(joining(",", "[", "]"));
        }
        if (!(value instanceof Map<?, ?> map)) {
            return quote(value.toString());
        }
        if (map.get("EXPRESSION_VALUE") instanceof String expression) {
            return quote(expression);
        }
        return map.entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .map(entry -> quote(entry.getKey().toString()) + "=>" + text(entry.getValue()))
                .collect(joining(",", "{", "}"));
    }

    /** Even between quotes, the tool would take $name for its own variable, and run what stands between backticks. */
    private static String quote(String text) {
        return '"'
                + text.replaceAll("[\\\\\"`]|\\$(?!\\{)", "\\\\$0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
