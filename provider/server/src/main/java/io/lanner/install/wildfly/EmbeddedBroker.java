package io.lanner.install.wildfly;

import io.lanner.install.common.ConfigXml;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One Artemis server in WildFly's messaging subsystem. */
record EmbeddedBroker(WildFlyServer server, ConfigXml xml) {
    static final String SUBSYSTEM = "/subsystem=messaging-activemq";

    /** The code of the line that Artemis logs once it has loaded its journal. */
    private static final String STARTED = "AMQ221007";

    static String addressOf(String name) {
        return CliOperation.child(SUBSYSTEM, "server", name);
    }

    String name() {
        return xml.text("@name");
    }

    String address() {
        return addressOf(name());
    }

    /** Returns its discovery groups, and its connectors that lead neither into the JVM nor to one of the server's sockets. */
    List<String> remoteConnectors() {
        return xml.all("*[contains(name(), 'connector') or contains(name(), 'discovery-group')]").stream()
                .filter(connector -> !connector.name().equals("in-vm-connector"))
                .filter(connector ->
                        connector.name().endsWith("group") || !server.listensOn(connector.text("@socket-binding")))
                .map(connector -> connector.text("@name"))
                .toList();
    }

    /** Asks the running broker, which also knows of the messages that are not persistent. */
    BrokerBacklog ask(JBossCli cli) throws IOException {
        List<Object> answers = cli.ask(
                "tell whether WildFly's own broker holds messages",
                List.of(
                        CliOperation.of(address() + "/runtime-queue=*", "read-resource")
                                .with("include-runtime", true),
                        CliOperation.of(address(), "list-prepared-transactions")));
        Map<String, Long> messages = new HashMap<>();
        List<String> subscriptions = new ArrayList<>();
        for (Object each : (List<?>) answers.get(0)) {
            Map<?, ?> answer = (Map<?, ?>) each;
            // A temporary queue can be gone before it is read.
            if (answer.get("address") instanceof List<?> address
                    && answer.get("result") instanceof Map<?, ?> queue
                    && queue.get("message-count") instanceof Number count) {
                String name = String.valueOf(((Map<?, ?>) address.get(address.size() - 1)).get("runtime-queue"));
                messages.put(name, count.longValue());
                if (Boolean.TRUE.equals(queue.get("durable"))
                        && BrokerBacklog.isSubscription(name, String.valueOf(queue.get("queue-address")))) {
                    subscriptions.add(name);
                }
            }
        }
        return new BrokerBacklog(
                messages, subscriptions, answers.get(1) instanceof List<?> prepared ? prepared.size() : 0);
    }

    /** Reads the stopped broker's files, and returns nothing if it keeps its messages where they cannot be found. */
    Optional<BrokerBacklog> read(Workspace workspace) throws IOException {
        if (server.resolve(xml.text("@persistence-enabled")).equals("false")) {
            return Optional.of(BrokerBacklog.NONE);
        }
        Optional<Path> bindings = directory("bindings");
        Optional<Path> journal = directory("journal");
        Optional<Path> paging = directory("paging");
        if (xml.has("journal/@datasource") || bindings.isEmpty() || journal.isEmpty() || paging.isEmpty()) {
            return Optional.empty();
        }
        if (Files.notExists(journal.get()) && server.log().mentions(STARTED)) {
            return Optional.empty();
        }
        return Optional.of(
                new BrokerJournal(bindings.get(), journal.get(), paging.get()).read(workspace.file("journal")));
    }

    private Optional<Path> directory(String kind) {
        String path = xml.text(kind + "-directory/@path");
        String root = xml.text(kind + "-directory/@relative-to");
        return server.path(
                path.isEmpty() ? "activemq/" + kind : path, root.isEmpty() ? WildFlyServer.DATA_DIRECTORY : root);
    }
}
