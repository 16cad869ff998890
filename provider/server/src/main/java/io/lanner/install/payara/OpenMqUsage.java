package io.lanner.install.payara;

import static io.lanner.install.payara.PayaraDomain.OPENMQ_ADAPTER;

import io.lanner.api.Names;
import io.lanner.install.common.Adapter;
import io.lanner.install.common.ConfigXml;
import io.lanner.install.common.DeployedArchive;
import io.lanner.install.common.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Tells the operator what in a domain is written for OpenMQ, and what of that Lanner has no equivalent of. */
record OpenMqUsage(PayaraDomain domain) {
    /** The resources that an application declares are in {@code domain.xml} too. */
    private static final String DESTINATIONS = "//admin-object-resource[@res-adapter='" + OPENMQ_ADAPTER + "']";

    static final String POOLS = "//connector-connection-pool[@resource-adapter-name='" + OPENMQ_ADAPTER + "']";

    void listAffected(Plan plan) throws IOException {
        for (ConfigXml destination : domain.all(DESTINATIONS)) {
            plan.affects("The " + kindOf(destination) + " " + nameOf(destination) + ", at "
                    + destination.text("@jndi-name"));
        }
        for (ConfigXml factory : domain.all("//connector-resource[@pool-name=" + POOLS + "/@name]")) {
            plan.affects("The factory " + factory.text("@jndi-name"));
        }
        for (ConfigXml application : domain.all(PayaraDomain.DEPLOYMENTS)) {
            if (usesMessaging(application)) {
                plan.affects("The deployment " + application.text("@name"));
            }
        }
    }

    /** Refuses destinations that are several in OpenMQ and would be one in Lanner, where each would get the other's messages. */
    void checkNames() throws IOException {
        Map<String, String> spellings = new TreeMap<>(Names.ORDER);
        for (ConfigXml destination : domain.all(DESTINATIONS)) {
            String name = domain.resolve(nameOf(destination));
            String other = spellings.putIfAbsent(kindOf(destination) + " " + name, name);
            if (other != null && !other.equals(name)) {
                throw new IOException(
                        "The " + kindOf(destination) + "s " + other + " and " + name + " would be one in"
                                + " Lanner, which ignores letter case and how accents are encoded. Rename one, and install again.");
            }
        }
    }

    void listLosses(Plan plan) {
        if (!domain.isBrokerDisabled()) {
            plan.remark("Lanner has no equivalent of OpenMQ's port, so application clients and OpenMQ's own clients"
                    + " cannot connect. The limits of OpenMQ's physical destinations are not carried over.");
        }
        if (domain.brokerType().equals("REMOTE")) {
            plan.remark("The domain no longer reaches its remote OpenMQ, or that broker's other clients.");
        }
        for (ConfigXml pool : domain.all(POOLS)) {
            List<String> ignored = pool.properties("property").keySet().stream()
                    .filter(name -> !PoolSettings.isKnown(name))
                    .sorted()
                    .toList();
            if (!ignored.isEmpty()) {
                plan.remark("The pool " + pool.text("@name") + " leads to this domain's Lanner, which has no equivalent"
                        + " of its " + String.join(", ", ignored) + ".");
            }
        }

        if (domain.has("/domain/servers/server[@name!='server']")) {
            plan.remark("The domain's other instances keep OpenMQ.");
        }
    }

    /** Returns the resources, other than install's own, and the other instances and clusters that cannot work without the adapter. */
    List<String> usersOfAdapter() {
        String pools = "//connector-connection-pool[@resource-adapter-name='" + Adapter.NAME + "']";
        String own = "@jndi-name='" + Adapter.FACTORY + "' or @jndi-name='" + PayaraDomain.DEFAULT_FACTORY + "'";
        return domain
                .all(pools + "[@name!='" + Adapter.NAME + "']"
                        + " | //connector-resource[@pool-name=" + pools + "/@name and not(" + own + ")]"
                        + " | //admin-object-resource[@res-adapter='" + Adapter.NAME + "']"
                        + " | " + PayaraDomain.OTHER_TARGETS + "[application-ref/@ref='" + Adapter.NAME
                        + "' or resource-ref/@ref='" + Adapter.FACTORY + "']")
                .stream()
                .map(resource -> resource.text("@jndi-name | @name"))
                .toList();
    }

    private boolean usesMessaging(ConfigXml application) throws IOException {
        Optional<DeployedArchive> files = domain.filesOf(application);
        // One that cannot be looked into may.
        return files.isEmpty()
                || (Files.exists(files.get().path()) && files.get().usesMessaging());
    }

    private static String kindOf(ConfigXml destination) {
        return destination.text("@res-type").endsWith("Topic") ? "topic" : "queue";
    }

    private static String nameOf(ConfigXml destination) {
        String name = destination.text("property[@name='Name' or @name='name']/@value");
        return name.isEmpty() ? "without a name" : name;
    }
}
