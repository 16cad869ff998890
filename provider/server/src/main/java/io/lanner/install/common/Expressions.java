package io.lanner.install.common;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves both servers' {@code ${name}} and {@code ${name:default}} from system properties. */
public record Expressions(Map<String, String> properties) {
    private static final Pattern EXPRESSION = Pattern.compile("\\$\\{([^:}]+)(?::([^}]*))?}");

    /** Leaves an expression as it is if it has neither a value nor a default. */
    public String resolve(String text) {
        return EXPRESSION.matcher(text).replaceAll(expression -> {
            String otherwise = Objects.requireNonNullElse(expression.group(2), expression.group());
            return Matcher.quoteReplacement(properties.getOrDefault(expression.group(1), otherwise));
        });
    }

    /** Tells whether a text needs only known properties. A default may not be the value that the server gets. */
    public boolean knows(String text) {
        return EXPRESSION.matcher(text).results().allMatch(expression -> properties.containsKey(expression.group(1)));
    }

    public int port(String text) throws IOException {
        try {
            return Integer.parseInt(resolve(text));
        } catch (NumberFormatException e) {
            throw new IOException("Cannot tell the server's admin port from '" + text + "'. Give --admin-port.", e);
        }
    }

    /** Returns where this machine reaches a listener that is bound to an address. */
    public String host(String address) {
        String host = resolve(address);
        return List.of("", "0.0.0.0", "::").contains(host) ? "localhost" : host;
    }
}
