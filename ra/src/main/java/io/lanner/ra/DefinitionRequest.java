package io.lanner.ra;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.api.QueueProperties;
import io.lanner.ra.server.ApplicationName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A destination or a factory that a server's own module asks for, in the JDK's types, since it cannot see Lanner's.
 *
 * <p>Beside the definition's properties, the request may have these:
 *
 * <ul>
 *   <li>{@code lanner.foreign}, if the definition stands in for another provider's. A name that Lanner could not take is
 *       then made to fit, and properties that it does not have are ignored, unless the value is {@code strict}.
 *   <li>{@code lanner.application}, {@code lanner.module} and {@code lanner.path}, as far as they apply, from which a
 *       destination without a {@code name} gets one.
 * </ul>
 */
final class DefinitionRequest {
    private static final String OWN_KEYS = "lanner.";
    private static final String NAME = "name";

    /** Leaves room for the digest that keeps two shortened names apart. */
    private static final int KEPT_LENGTH = 100;

    private final Map<String, String> request = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final boolean foreign;
    private final boolean strict;

    DefinitionRequest(Map<String, String> request) {
        this.request.putAll(request);
        this.foreign = request.containsKey(OWN_KEYS + "foreign");
        this.strict = request.getOrDefault(OWN_KEYS + "foreign", "strict").equals("strict");
    }

    /** Gives a destination its name and properties. */
    AdministeredDestination configure(AdministeredDestination destination) {
        String name = request.containsKey(NAME) ? request.get(NAME) : derivedName();
        destination.setName(foreign || !request.containsKey(NAME) ? fit(name) : name);
        Collection<String> known = QueueProperties.NONE.withDefaults().asMap().keySet();
        Map<String, String> properties =
                properties(Stream.concat(known.stream(), Stream.of(NAME)).toList());
        properties.remove(NAME);
        // A setting for all queues reaches their dead-letter queue and their expiry queue too.
        for (String target : List.of("deadLetterQueue", "expiryQueue")) {
            if (foreign && Names.isSame(name, properties.getOrDefault(target, ""))) {
                properties.remove(target);
            }
        }
        properties.forEach(destination::set);
        return destination;
    }

    FactoryOptions factoryOptions(LannerManagedConnectionFactory pooled) {
        return FactoryOptions.of(pooled, properties(FactoryOptions.PROPERTIES));
    }

    private Map<String, String> properties(Collection<String> known) {
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        request.forEach((key, value) -> {
            if (known.stream().anyMatch(key::equalsIgnoreCase)) {
                properties.put(key, value);
            } else if (strict && !key.startsWith(OWN_KEYS)) {
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                        "The definition has no property '" + key + "'. Use one of " + known + ".");
            }
        });
        return properties;
    }

    /** The name must outlast the application's version, or each release would leave the last one's messages behind. */
    private String derivedName() {
        Stream<String> deployment = Stream.of("application", "module")
                .map(part -> request.getOrDefault(OWN_KEYS + part, ""))
                .map(part -> new ApplicationName(part).unversioned());
        return Stream.concat(deployment, Stream.of(request.getOrDefault(OWN_KEYS + "path", "")))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
    }

    /** Returns a name as it is if that can be a local destination's, and otherwise one that is made from it alone. */
    private static String fit(String name) {
        if (FormatName.isPlainName(name)) {
            return name;
        }
        String kept = name.replaceAll("[^\\w./-]", "_");
        String digest = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().substring(0, 8);
        return kept.substring(0, Math.min(kept.length(), KEPT_LENGTH)) + "-" + digest;
    }
}
