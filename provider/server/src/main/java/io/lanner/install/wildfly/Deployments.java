package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.ArchiveScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The applications in a server that use messaging, by name. */
record Deployments(Map<String, Path> byName) {
    private static final Pattern SELECTOR_ELEMENT = Pattern.compile("<selector\\b");
    private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?-->");

    /** A class's constant is a tag of 1 and two bytes of length, and then its text. */
    private static final Pattern SELECTOR_CONSTANT = Pattern.compile("(?s)\\x01..selector=");

    static Deployments of(WildFlyServer server) throws IOException {
        Map<String, Path> messaging = new TreeMap<>();
        for (Map.Entry<String, Path> deployment : server.deployments().entrySet()) {
            if (!deployment.getKey().equals(Adapter.FILE)
                    && ArchiveScan.usesMessaging(deployment.getKey(), deployment.getValue())) {
                messaging.put(deployment.getKey(), deployment.getValue());
            }
        }
        return new Deployments(messaging);
    }

    /** Fails now for a deployment that the extension would refuse after the change. */
    void refuseQueueSelectors() throws IOException {
        for (Map.Entry<String, Path> deployment : byName.entrySet()) {
            if (ArchiveScan.has(deployment.getKey(), deployment.getValue(), Deployments::definesSelector)) {
                throw new IOException(
                        deployment.getKey() + " defines a queue with a selector, which a queue of Lanner's"
                                + " cannot have. Give the selector to its consumers instead, and install again.");
            }
        }
    }

    private static boolean definesSelector(String file, String content) {
        return file.endsWith("-jms.xml")
                ? SELECTOR_ELEMENT
                        .matcher(COMMENT.matcher(content).replaceAll(""))
                        .find()
                : content.contains("jakarta/jms/JMSDestinationDefinition")
                        && SELECTOR_CONSTANT.matcher(content).find();
    }
}
