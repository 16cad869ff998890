package io.lanner.wildfly;

import java.util.Map;

/**
 * A destination or a factory to ask the adapter for. Two applications may bind one global name only if their definitions
 * are equal.
 *
 * @param properties as the adapter's {@code DefinitionRequest} describes them
 */
record Definition(Kind kind, Map<String, String> properties) {
    static final String NAME = "name";

    /** Marks a definition that stands in for one of WildFly's own broker. */
    static final String FOREIGN = "lanner.foreign";

    /** As the value of {@link #FOREIGN}, says that its properties are the broker's too. */
    static final String LENIENT = "lenient";

    /** As that value, says that its properties are Lanner's, so that an unknown one is a mistake. */
    static final String STRICT = "strict";

    enum Kind {
        QUEUE("queue", "jms-queue"),
        TOPIC("topic", "jms-topic"),
        FACTORY("factory", "connection-factory");

        /** What the adapter calls it. */
        final String word;

        /** What the subsystem calls it. */
        final String resource;

        Kind(String word, String resource) {
            this.word = word;
            this.resource = resource;
        }
    }

    Definition {
        properties = Map.copyOf(properties);
    }

    /** Tells whether it was written for WildFly's own broker, or for any, and not for Lanner. */
    boolean isForeign() {
        return properties.containsKey(FOREIGN);
    }

    /** Returns a destination's name, or else the JNDI path that its name will be made from. */
    String name() {
        return properties.getOrDefault(NAME, properties.getOrDefault("lanner.path", ""));
    }

    /** Leaves out the properties, among which may be a password. */
    @Override
    public String toString() {
        return "Lanner's " + kind.word + " " + name();
    }
}
