package io.lanner.install.payara;

import io.lanner.install.common.ConfigXml;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a pool has that means the same for any adapter. An attribute's name begins with @, and the rest are properties. */
final class PoolSettings {
    private static final Set<String> IDENTITY = Set.of("clientid", "username", "user", "password");
    private static final Set<String> FIXED =
            Set.of("name", "resource-adapter-name", "connection-definition-name", "object-type");

    private PoolSettings() {}

    /** Tells whether Lanner's factories have a property. */
    static boolean isKnown(String property) {
        return IDENTITY.contains(property.toLowerCase(Locale.ROOT));
    }

    static Map<String, String> of(ConfigXml pool) {
        Map<String, String> settings = new TreeMap<>(pool.properties("property"));
        settings.keySet().removeIf(property -> !isKnown(property));
        pool.all("@*").stream()
                .filter(attribute -> !FIXED.contains(attribute.name()))
                .forEach(attribute -> settings.put("@" + attribute.name(), attribute.text(".")));
        return settings;
    }

    /** Removes the setting if the value is empty. */
    static void set(DomainEdit edit, String poolPath, String setting, String value) {
        if (setting.startsWith("@")) {
            edit.set(poolPath, setting.substring(1), value);
        } else if (value.isEmpty()) {
            edit.remove(poolPath + "/property[@name='" + setting + "']");
        } else {
            edit.set(edit.add(poolPath, "property", "name", setting), "value", value);
        }
    }
}
