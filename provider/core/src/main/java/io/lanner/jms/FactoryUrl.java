package io.lanner.jms;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.api.ErrorCode;
import io.lanner.embedded.EmbeddedManagers;
import io.lanner.spi.Manager;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection factory's URL. An error quotes no parameter's value unless it is the wrong one, as there may be a
 * password among them.
 *
 * @param manager opens the queue manager that the URL names
 */
record FactoryUrl(
        Supplier<Manager> manager,
        boolean autoCreate,
        int defaultDeliveryMode,
        @Nullable String clientId,
        TrustedClasses trustedClasses) {
    private static final String EMBEDDED = "embedded:";
    private static final String MEMORY = "memory:";
    private static final String AUTO_CREATE = "autoCreate";
    private static final String DEFAULT_DELIVERY = "defaultDelivery";
    private static final String CLIENT_ID = "clientId";
    private static final String TRUSTED_CLASSES = "trustedClasses";
    private static final List<String> PARAMETERS =
            List.of(AUTO_CREATE, DEFAULT_DELIVERY, CLIENT_ID, "user", "password", TRUSTED_CLASSES);

    static FactoryUrl parse(@Nullable String url) throws JMSException {
        if (url == null) {
            throw invalid("The URL is missing. Write it as embedded:DIRECTORY.");
        }
        String[] halves = url.strip().split("\\?", 2);
        Supplier<Manager> manager = parseManager(halves[0]);
        Map<String, String> parameters = parseParameters(halves.length == 2 ? halves[1] : "");
        boolean autoCreate = isSecondChoice(parameters, AUTO_CREATE, "false", "true");
        boolean express = isSecondChoice(parameters, DEFAULT_DELIVERY, "recoverable", "express");
        int deliveryMode = express ? DeliveryMode.NON_PERSISTENT : DeliveryMode.PERSISTENT;
        return new FactoryUrl(
                manager,
                autoCreate,
                deliveryMode,
                parameters.get(CLIENT_ID),
                parseTrusted(parameters.get(TRUSTED_CLASSES)));
    }

    private static Supplier<Manager> parseManager(String location) throws JMSException {
        if (hasScheme(location, MEMORY)) {
            String name = location.substring(MEMORY.length()).strip();
            return () -> EmbeddedManagers.openInMemory(name);
        }
        if (!hasScheme(location, EMBEDDED)) {
            throw invalid("'" + location + "' is not a Lanner URL. Write it as embedded:DIRECTORY or memory:NAME.");
        }
        String directory = location.substring(EMBEDDED.length()).strip();
        if (directory.isEmpty()) {
            throw invalid("The URL 'embedded:' names no directory. Write it as embedded:DIRECTORY.");
        }
        try {
            Path path = Path.of(directory);
            return () -> EmbeddedManagers.open(path);
        } catch (InvalidPathException e) {
            throw invalid("The URL's directory is not a valid path: " + e.getMessage());
        }
    }

    private static boolean hasScheme(String location, String scheme) {
        return location.regionMatches(true, 0, scheme, 0, scheme.length());
    }

    private static Map<String, String> parseParameters(String query) throws JMSException {
        Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String parameter : query.split("&", -1)) {
            if (parameter.isBlank()) {
                continue;
            }
            String[] pair = parameter.split("=", 2);
            String name = pair[0].strip();
            if (PARAMETERS.stream().noneMatch(name::equalsIgnoreCase)) {
                throw invalid("The URL has the unknown parameter '" + name + "'. Use one of " + PARAMETERS + ".");
            }
            if (pair.length < 2) {
                throw invalid("The URL's parameter '" + name + "' has no value. Write it as " + name + "=VALUE.");
            }
            if (parameters.put(name, decode(name, pair[1])) != null) {
                throw invalid("The URL gives the parameter '" + name + "' twice. Keep one.");
            }
        }
        return parameters;
    }

    private static String decode(String name, String value) throws JMSException {
        try {
            // A plus stands for a space only in HTML forms.
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid("The URL's parameter '" + name + "' has a stray %. Write it as %25.");
        }
    }

    private static boolean isSecondChoice(Map<String, String> parameters, String name, String first, String second)
            throws JMSException {
        String value = parameters.getOrDefault(name, first).strip();
        if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
            throw invalid(
                    "The URL's parameter " + name + " must be " + first + " or " + second + ", not '" + value + "'.");
        }
        return value.equalsIgnoreCase(second);
    }

    private static TrustedClasses parseTrusted(@Nullable String patterns) throws JMSException {
        try {
            return new TrustedClasses(patterns == null ? "" : patterns);
        } catch (IllegalArgumentException e) {
            throw invalid("The URL's parameter " + TRUSTED_CLASSES + " is not in ObjectInputFilter syntax: "
                    + e.getMessage());
        }
    }

    private static JMSException invalid(String message) {
        return new JMSException(message, ErrorCode.MQ_ERROR_INVALID_PARAMETER.name());
    }
}
