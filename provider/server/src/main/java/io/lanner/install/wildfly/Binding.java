package io.lanner.install.wildfly;

import io.lanner.install.common.Xml;
import java.util.List;
import java.util.Map;

/**
 * A queue, topic or factory in Lanner's subsystem, or an address setting there.
 *
 * @param type the subsystem's word for it, which for a destination is the messaging subsystem's too
 * @param entries its JNDI names
 */
record Binding(String type, String name, List<String> entries, Map<String, String> properties) {
    static final String SUBSYSTEM = "/subsystem=lanner";
    static final String QUEUE = "jms-queue";
    static final String TOPIC = "jms-topic";
    static final String FACTORY = "connection-factory";
    static final String POOLED_FACTORY = "pooled-" + FACTORY;
    static final String SETTING = "address-setting";

    static Binding read(Xml element) {
        return new Binding(
                element.name(),
                element.text("@name"),
                element.all("entry").stream().map(entry -> entry.text("@name")).toList(),
                element.properties("property"));
    }

    boolean isSameAs(Binding other) {
        return type.equals(other.type) && name.equals(other.name);
    }

    Operation add() {
        Operation add = Operation.of(Operation.child(SUBSYSTEM, type, name), "add");
        add = entries.isEmpty() ? add : add.with("entries", entries);
        return properties.isEmpty() ? add : add.with("properties", properties);
    }

    @Override
    public String toString() {
        return "The " + type.replace("jms-", "").replace('-', ' ') + " " + name
                + (entries.isEmpty() ? ", as " + properties : ", at " + String.join(" and ", entries));
    }
}
