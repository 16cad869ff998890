package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.DeployedArchive;
import io.lanner.install.common.Plan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The applications in a server that use messaging, in the order of their names. */
record Deployments(List<DeployedArchive> all) {
    private static final Pattern SELECTOR_ELEMENT = Pattern.compile("<selector\\b");

    /** A class's constant is a tag of 1 and two bytes of length, and then its text. */
    private static final Pattern SELECTOR_CONSTANT = Pattern.compile("(?s)\\x01..selector=");

    private static final Pattern FACTORY_DEFINITION =
            Pattern.compile("jakarta/jms/JMSConnectionFactoryDefinition|<jms-connection-factory\\b");

    /** A definition's property, in an annotation or a descriptor, that says where its broker is. */
    private static final Pattern CONNECTORS =
            Pattern.compile("(?:connectors?|discovery-group)(?:=|</name>\\s*<value>)([^<\\x00-\\x1f]*)");

    static Deployments of(WildFlyServer server) throws IOException {
        List<DeployedArchive> messaging = new ArrayList<>();
        for (DeployedArchive deployment : server.deployments()) {
            if (!deployment.name().equals(Adapter.FILE) && deployment.usesMessaging()) {
                messaging.add(deployment);
            }
        }
        return new Deployments(messaging);
    }

    void listAffected(Plan plan) {
        all.forEach(deployment -> plan.affects("The deployment " + deployment.name()));
    }

    /**
     * Fails for a deployment that would get other messages from Lanner than it does now.
     *
     * @param remoteConnectors the broker's connectors and discovery groups that lead to other machines
     */
    void check(List<String> remoteConnectors) throws IOException {
        for (DeployedArchive deployment : all) {
            String name = deployment.name();
            if (deployment.has(Deployments::definesSelector)) {
                throw new IOException(name + " defines a queue with a selector, which a queue of Lanner's cannot have."
                        + " Give the selector to its consumers instead, and install again.");
            }
            boolean choosesAdapter = deployment.has((file, content) -> content.contains("resource-adapter-binding"));
            if (deployment.has((file, content) ->
                    definesFactory(content, remoteConnectors) || (!choosesAdapter && isRemoteBean(file, content)))) {
                throw new IOException(name + " reaches another machine's broker through WildFly's own. Define a"
                        + " pooled-connection-factory for that broker directly under " + EmbeddedBroker.SUBSYSTEM
                        + ", name it as the adapter of the bean or the definition, and install again.");
            }
        }
    }

    private static boolean definesSelector(String file, String content) {
        return file.endsWith("-jms.xml")
                ? SELECTOR_ELEMENT.matcher(content).find()
                : content.contains("jakarta/jms/JMSDestinationDefinition")
                        && SELECTOR_CONSTANT.matcher(content).find();
    }

    private static boolean definesFactory(String content, List<String> connectors) {
        return FACTORY_DEFINITION.matcher(content).find()
                && CONNECTORS
                        .matcher(content)
                        .results()
                        .flatMap(property -> Pattern.compile("\\s*,\\s*")
                                .splitAsStream(property.group(1).strip()))
                        .anyMatch(connectors::contains);
    }

    private static boolean isRemoteBean(String file, String content) {
        return content.contains("connectionParameters")
                && content.contains("NettyConnectorFactory")
                && (file.endsWith("ejb-jar.xml")
                        || file.endsWith("jboss-ejb3.xml")
                        || (content.contains("jakarta/ejb/MessageDriven;")
                                && !content.contains("org/jboss/ejb3/annotation/ResourceAdapter;")));
    }
}
