package io.lanner.install.wildfly;

import io.lanner.install.common.ConfigXml;
import java.util.List;
import java.util.Map;

/**
 * A queue, topic or factory in Lanner's subsystem, or an address setting there.
 *
 * @param type the subsystem's word for it, which for a destination is the messaging subsystem's too
 * @param entries its JNDI names
 */
record SubsystemItem(String type, String name, List<String> entries, Map<String, String> properties) {
    static final String SUBSYSTEM = "/subsystem=lanner";
    static final String QUEUE = "jms-queue";
    static final String TOPIC = "jms-topic";
    static final String FACTORY = "connection-factory";
    static final String POOLED_FACTORY = "pooled-" + FACTORY;
    static final String SETTING = "address-setting";

    static SubsystemItem read(ConfigXml element) {
        return new SubsystemItem(
                element.name(),
                element.text("@name"),
                element.all("entry").stream().map(entry -> entry.text("@name")).toList(),
                element.properties("property"));
    }

    boolean isSameAs(SubsystemItem other) {
        return type.equals(other.type) && name.equals(other.name);
    }

    CliOperation add() {
        CliOperation add = CliOperation.of(CliOperation.child(SUBSYSTEM, type, name), "add");
        add = entries.isEmpty() ? add : add.with("entries", entries);
        return properties.isEmpty() ? add : add.with("properties", properties);
    }

    @Override
    public String toString() {
        return "The " + type.replace("jms-", "").replace('-', ' ') + " " + name
                + (entries.isEmpty() ? ", as " + properties : ", at " + String.join(" and ", entries));
    }
}
