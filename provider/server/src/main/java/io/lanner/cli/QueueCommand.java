package io.lanner.cli;

import io.lanner.jms.Connector;
import io.lanner.spi.Address;
import io.lanner.spi.Port;
import io.lanner.spi.QueueInfo;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code queue} and its subcommands. */
@Command(
        name = "queue",
        description = "Creates and lists queues.",
        subcommands = {QueueCommand.Create.class, QueueCommand.ListAll.class})
final class QueueCommand {
    @Command(name = "create", description = "Creates a queue if it is missing.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Create extends ManagerCommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
        private String name;

        @Override
        int run(Connector connector) throws JMSException, IOException {
            Address address = Address.queue(name);
            try (Port port = connector.openPort()) {
                port.declare(address, Map.of()).join();
            }
            print("Queue '" + address + "' is ready.", Map.of("name", address.name()));
            return 0;
        }
    }

    @Command(name = "list", description = "Lists the queues, and how much each holds.")
    static final class ListAll extends ManagerCommand {
        @Override
        int run(Connector connector) throws JMSException, IOException {
            List<QueueInfo> queues;
            try (Port port = connector.openPort()) {
                queues = new ArrayList<>(port.listQueues().join());
            }
            queues.sort(Comparator.comparing(QueueInfo::name, String.CASE_INSENSITIVE_ORDER));
            int width = queues.stream()
                    .mapToInt(queue -> queue.name().length())
                    .max()
                    .orElse(1);
            String row = "%-" + width + "s %12s %16s";
            StringJoiner table =
                    new StringJoiner(System.lineSeparator()).add(row.formatted("NAME", "MESSAGES", "BYTES"));
            List<Map<String, Object>> objects = new ArrayList<>();
            for (QueueInfo queue : queues) {
                table.add(row.formatted(queue.name(), queue.messages(), queue.bytes()));
                objects.add(new TreeMap<>(
                        Map.of("name", queue.name(), "messages", queue.messages(), "bytes", queue.bytes())));
            }
            print(table.toString(), objects);
            return 0;
        }
    }
}
