package io.lanner.install.wildfly;

import static io.lanner.install.common.RemainingData.count;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What WildFly's own broker holds, and would take with it.
 *
 * @param messages by queue or subscription
 * @param subscriptions the names of the durable ones
 * @param prepared how many XA branches wait for their transaction manager
 */
record BrokerBacklog(Map<String, Long> messages, List<String> subscriptions, int prepared) {
    static final BrokerBacklog NONE = new BrokerBacklog(Map.of(), List.of(), 0);

    private static final int MAX_NAMED = 20;

    BrokerBacklog {
        messages = new TreeMap<>(messages);
        messages.values().removeIf(number -> number <= 0);
    }

    /** Tells whether one of Artemis's durable queues is a subscription. It keeps one more for the topic itself. */
    static boolean isSubscription(String queue, String address) {
        return address.startsWith("jms.topic.") && !queue.equals(address);
    }

    void refuseUnlessEmpty() throws IOException {
        List<String> findings = new ArrayList<>();
        if (!messages.isEmpty()) {
            String named = messages.entrySet().stream()
                    .limit(MAX_NAMED)
                    .map(queue -> queue.getValue() + " in " + queue.getKey().replaceFirst("^jms\\.queue\\.", ""))
                    .collect(joining(", "));
            findings.add("WildFly's own broker holds messages, which --default would strand: " + named
                    + (messages.size() > MAX_NAMED ? ", and more in " + (messages.size() - MAX_NAMED) + " others" : "")
                    + ". Stop their senders and let the applications consume them. Or install without --default, and"
                    + " move them to Lanner with a jms-bridge, as \"Moving a backlog\" in docs/wildfly.md shows.");
        }
        if (prepared > 0) {
            findings.add("WildFly's own broker holds " + count(prepared, "prepared transaction branch", "es")
                    + ", which could not be completed without it. Run WildFly until it has recovered, or decide what"
                    + " the broker's operation list-prepared-transactions shows.");
        }
        if (!findings.isEmpty()) {
            throw new IOException(String.join(" ", findings) + " Then install again.");
        }
    }
}
