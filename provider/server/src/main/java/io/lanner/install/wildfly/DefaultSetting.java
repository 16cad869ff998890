package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;

/** The two settings that say which provider an application gets if it names none. */
enum DefaultSetting {
    FACTORY(
            "/subsystem=ee/service=default-bindings",
            "jms-connection-factory",
            "default-bindings/@jms-connection-factory",
            "java:jboss/DefaultJMSConnectionFactory",
            "java:/" + Adapter.FACTORY),
    ADAPTER(
            "/subsystem=ejb3",
            "default-resource-adapter-name",
            "mdb/resource-adapter-ref/@resource-adapter-name",
            "${ejb.resource-adapter-name:activemq-ra.rar}",
            Adapter.FILE);

    private final String address;
    private final String attribute;

    /** Where the configuration has it, below a subsystem. */
    final String path;

    /** Its value in a new WildFly. */
    final String shipped;

    /** The value that names Lanner. */
    final String lanner;

    DefaultSetting(String address, String attribute, String path, String shipped, String lanner) {
        this.address = address;
        this.attribute = attribute;
        this.path = path;
        this.shipped = shipped;
        this.lanner = lanner;
    }

    /** Returns its name in the undo record. */
    String key() {
        return attribute;
    }

    /** Takes an empty value for none. */
    CliOperation set(String value) {
        return value.isEmpty()
                ? CliOperation.of(address, "undefine-attribute").with("name", attribute)
                : CliOperation.write(address, attribute, value);
    }
}
