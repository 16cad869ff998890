package io.lanner.srmp.format;

import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.Received;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries a message's type and its application's properties, which MSMQ has no place for, in a SOAP header of Lanner's own.
 * No receiver has to understand it, and a message that has neither goes without.
 */
final class JmsHeader {
    private static final String NAME = "Jms";
    private static final Map<String, Function<String, Object>> PARSERS = Map.of(
            "Boolean", Boolean::valueOf,
            "Byte", Byte::valueOf,
            "Short", Short::valueOf,
            "Integer", Integer::valueOf,
            "Long", Long::valueOf,
            "Float", Float::valueOf,
            "Double", Double::valueOf,
            "String", text -> text);

    private JmsHeader() {}

    static void write(Headers headers, Tags out) {
        Map<String, Object> own = new LinkedHashMap<>();
        headers.properties().forEach((name, value) -> {
            if (value != null && isApplications(name)) {
                own.put(name, value);
            }
        });
        String type = headers.type();
        if (own.isEmpty() && type == null) {
            return;
        }
        out.element(NAME + " xmlns=\"urn:lanner:jms\"", () -> {
            if (type != null) {
                out.text("Type", type, "JMSType");
            }
            own.forEach((name, value) -> out.element("Property", () -> {
                out.text("Name", name, "A property's name");
                out.text(value.getClass().getSimpleName(), value, "The property " + name);
            }));
        });
    }

    static @Nullable String readType(Element header) {
        return header.find(NAME, "Type").map(Element::exactText).orElse(null);
    }

    static void readProperties(Element header, Map<String, @Nullable Object> properties) {
        for (Element property : header.find(NAME).map(jms -> jms.children).orElse(List.of())) {
            String name = property.find("Name").map(Element::exactText).orElse("");
            for (Element value : property.children) {
                Function<String, Object> parser = PARSERS.get(value.name);
                if (parser != null && isApplications(name)) {
                    properties.put(name, parser.apply(value.exactText()));
                }
            }
        }
    }

    private static boolean isApplications(String name) {
        return !name.isEmpty()
                && !name.regionMatches(true, 0, MsmqProperties.PREFIX, 0, MsmqProperties.PREFIX.length())
                && !Received.OWN_PROPERTIES.contains(name);
    }
}
