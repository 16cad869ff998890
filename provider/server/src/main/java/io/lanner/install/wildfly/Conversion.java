package io.lanner.install.wildfly;

import io.lanner.api.Names;
import io.lanner.install.common.ConfigXml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The configuration of WildFly's own brokers in Lanner's terms, and what is in it that Lanner has nothing for. */
final class Conversion {
    /** What means something to applications or remote clients. The rest only tunes the broker, or describes its files. */
    private static final Set<String> NO_EQUIVALENT = Set.of(
            "queue",
            "divert",
            "bridge",
            "grouping-handler",
            "cluster-connection",
            "security-setting",
            "legacy-connection-factory",
            "connector-service",
            "http-acceptor",
            "remote-acceptor",
            "acceptor",
            "incoming-interceptors",
            "outgoing-interceptors");

    /** These tune paging and statistics. Lanner keeps any backlog on disk, and always counts. */
    private static final Set<String> NEEDLESS_SETTINGS = Set.of(
            "name",
            "page-size-bytes",
            "page-max-cache-size",
            "max-read-page-bytes",
            "message-counter-history-day-limit",
            "redistribution-delay");

    private static final String QUEUE_PREFIX = "jms.queue.";

    private final WildFlyServer server;
    private final List<SubsystemItem> bindings = new ArrayList<>();
    private final List<String> lacking = new ArrayList<>();
    private boolean createsQueues;
    private boolean createsTopics = true;

    /** Fails if an application would get other messages than it does now. */
    Conversion(WildFlyServer server) throws IOException {
        this.server = server;
        for (EmbeddedBroker broker : server.brokers()) {
            for (ConfigXml element : broker.xml().all("*")) {
                convert(broker, element);
            }
        }
    }

    /** Tells whether a factory's JNDI name is one that other JVMs look up. Lanner's factory serves only the server's own applications. */
    static boolean isForRemoteClients(String entry) {
        return entry.startsWith("java:jboss/exported/");
    }

    List<SubsystemItem> bindings() {
        return List.copyOf(bindings);
    }

    /** Returns what has no equivalent, each in a few words. */
    List<String> lacking() {
        return List.copyOf(lacking);
    }

    /** Returns the value of the subsystem's attribute {@code auto-create}. */
    String autoCreate() {
        if (createsQueues) {
            return "all";
        }
        return createsTopics ? "topics" : "none";
    }

    private void convert(EmbeddedBroker broker, ConfigXml element) throws IOException {
        String type = element.name();
        switch (type) {
            case SubsystemItem.QUEUE, SubsystemItem.TOPIC -> convertDestination(element);
            case SubsystemItem.FACTORY, SubsystemItem.POOLED_FACTORY -> convertFactory(broker, element);
            case SubsystemItem.SETTING -> convertSetting(element);
            default -> {
                if (NO_EQUIVALENT.contains(type) || type.matches("(replication|shared-store|live)-.*")) {
                    lacking.add(("the " + type + " " + element.text("@name")).strip());
                }
            }
        }
    }

    private void convertDestination(ConfigXml destination) throws IOException {
        String name = destination.text("@name");
        if (!destination.text("@selector").isEmpty()) {
            throw new IOException(
                    "The queue " + name + " has a selector, which a queue of Lanner's cannot have. Give the"
                            + " selector to its consumers instead, and install again.");
        }
        if (destination.has("@legacy-entries")) {
            lacking.add("the legacy-entries of " + name);
        }
        add(new SubsystemItem(destination.name(), name, words(destination, "@entries"), Map.of()));
    }

    private void convertFactory(EmbeddedBroker broker, ConfigXml factory) throws IOException {
        String name = factory.text("@name");
        List<String> entries = words(factory, "@entries");
        if (entries.stream().anyMatch(Conversion::isForRemoteClients)) {
            lacking.add("the factory " + name + " for remote clients, which need a lanner:// URL instead");
            // Such a factory often has the server's public address. If it has a local one, applications here may use
            // it.
            if (entries.stream().allMatch(Conversion::isForRemoteClients) && !leadsHere(broker, factory)) {
                return;
            }
        }
        if (!leadsHere(broker, factory)) {
            throw new IOException(
                    "The factory " + name + " leads to another machine's broker, and would go with WildFly's"
                            + " own. Define it and its connectors directly under " + EmbeddedBroker.SUBSYSTEM
                            + ", and install again.");
        }
        Map<String, String> properties = new TreeMap<>();
        if (factory.name().equals(SubsystemItem.FACTORY)
                || factory.text("@transaction").equals("none")) {
            properties.put("transactional", "false");
        }
        if (factory.has("@client-id")) {
            properties.put("clientId", factory.text("@client-id"));
        }
        for (String attribute : List.of("user", "group-id", "auto-group")) {
            if (factory.has("@" + attribute)) {
                lacking.add("the " + attribute + " of the factory " + name);
            }
        }
        add(new SubsystemItem(SubsystemItem.FACTORY, name, entries, properties));
    }

    private static boolean leadsHere(EmbeddedBroker broker, ConfigXml factory) {
        return factory.has("@connectors")
                && Collections.disjoint(broker.remoteConnectors(), words(factory, "@connectors"));
    }

    private void convertSetting(ConfigXml setting) throws IOException {
        String pattern = setting.text("@name");
        Map<String, String> properties = new TreeMap<>();
        for (ConfigXml attribute : setting.all("@*")) {
            if (!convertSetting(setting, attribute.name(), server.resolve(attribute.text(".")), properties)) {
                lacking.add("the " + attribute.name() + " of the addresses " + pattern);
            }
        }
        if (!properties.isEmpty()) {
            add(new SubsystemItem(SubsystemItem.SETTING, pattern, List.of(), properties));
        }
    }

    private static boolean putQueue(Map<String, String> properties, String name, String address) {
        return address.startsWith(QUEUE_PREFIX) && put(properties, name, address.substring(QUEUE_PREFIX.length()));
    }

    /** Tells whether Lanner then does what the attribute asks. */
    private boolean convertSetting(ConfigXml setting, String attribute, String value, Map<String, String> properties) {
        String policy = server.resolve(setting.text("@address-full-policy"));
        boolean forAll = setting.text("@name").equals("#");
        boolean isNumber = value.matches("-?\\d{1,18}");
        // An expression stays one wherever both brokers mean the same by its value.
        String written = setting.text("@" + attribute);
        return switch (attribute) {
            case "dead-letter-address" -> putQueue(properties, "deadLetterQueue", value);
            case "expiry-address" -> putQueue(properties, "expiryQueue", value);
            // For no limit, Artemis has -1 and Lanner has 0.
            case "max-delivery-attempts" ->
                isNumber && put(properties, "maxDeliveries", value.startsWith("-") ? "0" : written);
            case "redelivery-delay" -> isNumber && put(properties, "retryDelay", written);
            // Unless sends are to fail there, this is only where paging begins.
            case "max-size-bytes" -> !policy.equals("FAIL") || (isNumber && put(properties, "quota", quotaOf(value)));
            case "address-full-policy" ->
                policy.equals("PAGE") || (policy.equals("FAIL") && setting.has("@max-size-bytes"));
            case "auto-create-queues", "auto-create-jms-queues" -> {
                createsQueues |= value.equals("true");
                yield forAll || !value.equals("true");
            }
            case "auto-create-addresses" -> {
                createsTopics &= !forAll || value.equals("true");
                yield forAll;
            }
            default -> NEEDLESS_SETTINGS.contains(attribute);
        };
    }

    private static String quotaOf(String bytes) {
        return bytes.startsWith("-") ? "unlimited" : Long.toString((Long.parseLong(bytes) + 1023) / 1024);
    }

    private static boolean put(Map<String, String> properties, String name, String value) {
        properties.put(name, value);
        return true;
    }

    private void add(SubsystemItem binding) throws IOException {
        boolean ignoresCase = binding.type().startsWith("jms-");
        for (SubsystemItem other : bindings) {
            if (other.isSameAs(binding) && !ignoresCase && other.equals(binding)) {
                return;
            }
            if (other.isSameAs(binding)
                    || (ignoresCase
                            && other.type().equals(binding.type())
                            && Names.isSame(other.name(), binding.name()))) {
                throw new IOException(
                        "The " + binding.type() + "s " + other.name() + " and " + binding.name() + " would be"
                                + " one in Lanner, which is a single broker and ignores letter case. Rename one, and install again.");
            }
        }
        bindings.add(binding);
    }

    private static List<String> words(ConfigXml element, String attribute) {
        return List.of(element.text(attribute).split("\\s+"));
    }
}
