package io.lanner.examples.quickstart;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.FormatName;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Spreads orders over the public queues that are labelled {@code orders}, each on a queue manager or a cluster of its
 * own. It takes {@code NAME=URL} for each of those, and finds the queues through the first.
 */
public final class SpreadOrders {
    private static final List<String> CUSTOMERS = List.of("ada", "bo", "cy", "di");

    private SpreadOrders() {}

    public static void main(String[] args) {
        Map<String, QueueManager> managers = new LinkedHashMap<>();
        try {
            for (String argument : args) {
                String[] nameAndUrl = argument.split("=", 2);
                managers.put(nameAndUrl[0], Lanner.connect(nameAndUrl[1]));
            }
            send(managers.values().iterator().next(), managers);
        } finally {
            managers.values().forEach(QueueManager::close);
        }
    }

    private static void send(QueueManager any, Map<String, QueueManager> managers) {
        List<MessageQueue> shards = any.findPublic(QueueProperties.NONE.withLabel("orders")).stream()
                .sorted(Comparator.comparing(QueueInfo::formatName))
                .map(queue -> {
                    String machine = FormatName.parse(queue.name()).location();
                    return managers.getOrDefault(machine, any).open(queue.name(), Access.SEND);
                })
                .toList();
        for (String customer : CUSTOMERS) {
            shards.get(Math.floorMod(customer.hashCode(), shards.size())).send(Message.of("an order from " + customer));
        }
    }
}
