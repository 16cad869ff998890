package io.lanner.trust;

import java.util.Map;
import java.util.StringJoiner;

/** Lanner's serializable classes that have changed package. Stored messages and operators' patterns have the former names. */
public final class MovedClasses {
    private static final Map<String, String> CURRENT_NAMES = Map.of(
            "io.lanner.jms.LannerDestination", "io.lanner.jms.message.LannerDestination",
            "io.lanner.jms.LannerQueue", "io.lanner.jms.message.LannerQueue",
            "io.lanner.jms.LannerTopic", "io.lanner.jms.message.LannerTopic",
            "io.lanner.jms.LannerTemporaryQueue", "io.lanner.jms.message.LannerTemporaryQueue",
            "io.lanner.jms.LannerTemporaryTopic", "io.lanner.jms.message.LannerTemporaryTopic",
            "io.lanner.spi.Address", "io.lanner.spi.message.Address",
            "io.lanner.spi.Address$Kind", "io.lanner.spi.message.Address$Kind");

    private MovedClasses() {}

    /** Returns the name that a stream's class or array type has now. */
    public static String currentName(String name) {
        String element = name.endsWith(";") ? name.substring(name.indexOf('L') + 1, name.length() - 1) : name;
        String current = CURRENT_NAMES.get(element);
        return current == null ? name : name.replace(element, current);
    }

    /**
     * Follows each pattern with the current names of the classes whose former names it matches, since a filter sees only
     * those. They keep the pattern's place in the list, its {@code !} and its module.
     */
    static String addCurrentNames(String patterns) {
        StringJoiner all = new StringJoiner(";");
        for (String pattern : patterns.split(";", -1)) {
            all.add(pattern);
            int nameStart = Math.max(pattern.indexOf('/') + 1, pattern.startsWith("!") ? 1 : 0);
            CURRENT_NAMES.forEach((former, current) -> {
                if (matches(pattern.substring(nameStart), former)) {
                    all.add(pattern.substring(0, nameStart) + current);
                }
            });
        }
        return all.toString();
    }

    /** Follows {@code ObjectInputFilter}'s rules. A filter itself can be asked only about a class that exists. */
    private static boolean matches(String pattern, String name) {
        if (pattern.endsWith(".*")) {
            return pattern.equals(name.substring(0, name.lastIndexOf('.')) + ".*");
        }
        return pattern.endsWith("*")
                ? name.startsWith(pattern.replaceFirst("(?<=\\.)\\*\\*$|\\*$", ""))
                : name.equals(pattern);
    }
}
