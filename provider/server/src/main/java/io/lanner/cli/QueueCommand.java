package io.lanner.cli;

import io.lanner.api.Access;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code queue} and its subcommands. */
@Command(
        name = "queue",
        description = "Creates, changes, shows, purges and deletes queues.",
        subcommands = {
            QueueCommand.Create.class,
            QueueCommand.Change.class,
            QueueCommand.ListAll.class,
            QueueCommand.Find.class,
            QueueCommand.Show.class,
            QueueCommand.Purge.class,
            QueueCommand.Delete.class
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class QueueCommand {
    private static Stream<QueueInfo> withSubqueues(QueueManager manager, QueueInfo queue) {
        return Stream.concat(
                Stream.of(queue), queue.subqueues().stream().map(name -> manager.refresh(queue.name() + ";" + name)));
    }

    abstract static class OneQueue extends ManagerCommand {
        @Parameters(
                index = "0",
                paramLabel = "NAME",
                description = "The queue: orders if private, .\\orders if public.")
        String name;

        final int show(QueueInfo queue) throws IOException {
            Map<String, @Nullable Object> fields = Views.fields(queue);
            List<List<Object>> rows = new ArrayList<>();
            fields.forEach((field, value) -> rows.add(List.of(field, String.valueOf(value))));
            print(Views.table(rows), fields);
            return 0;
        }
    }

    abstract static class Declare extends OneQueue {
        @Mixin
        PropertyOptions options;

        abstract QueueInfo declare(QueueManager manager, QueueProperties properties);

        @Override
        final int run(QueueManager manager) throws IOException {
            QueueProperties wanted = options.properties();
            QueueInfo queue = declare(manager, wanted);
            if (wanted.basePriority() != 0 && queue.properties().basePriority() != wanted.basePriority()) {
                warn("The base priority is ignored: only a public queue, such as .\\orders, has one.");
            }
            return show(queue);
        }
    }

    @Command(
            name = "create",
            description = "Creates a queue.",
            footer = "%nExample: lanner.jar queue create --data data orders --quota 1024")
    static final class Create extends Declare {
        @Override
        QueueInfo declare(QueueManager manager, QueueProperties properties) {
            return manager.create(name, properties);
        }
    }

    @Command(name = "set", description = "Changes some of a queue's properties.")
    static final class Change extends Declare {
        @Override
        QueueInfo declare(QueueManager manager, QueueProperties properties) {
            return manager.update(name, properties);
        }
    }

    @Command(name = "show", description = "Shows a queue's properties, and how much it holds.")
    static final class Show extends OneQueue {
        @Override
        int run(QueueManager manager) throws IOException {
            return show(manager.refresh(name));
        }
    }

    @Command(name = "purge", description = "Removes every message from a queue.")
    static final class Purge extends OneQueue {
        @Override
        int run(QueueManager manager) throws IOException {
            MessageQueue queue = manager.open(name, Access.RECEIVE);
            long messages = queue.refresh().messages();
            queue.purge();
            print("Purged " + messages + " messages from '" + name + "'.", Map.of("purged", messages));
            return 0;
        }
    }

    @Command(name = "delete", description = "Deletes a queue with its messages, journal and subqueues.")
    static final class Delete extends OneQueue {
        @Override
        int run(QueueManager manager) throws IOException {
            QueueInfo queue = manager.refresh(name);
            long messages = queue.journalMessages()
                    + withSubqueues(manager, queue)
                            .mapToLong(QueueInfo::messages)
                            .sum();
            manager.delete(name);
            print(
                    "Deleted '" + queue.name() + "' with " + messages + " messages.",
                    Map.of("deleted", queue.name(), "messages", messages));
            return 0;
        }
    }

    @Command(name = "list", description = "Lists the queues, and how much each holds.")
    static final class ListAll extends ManagerCommand {
        @Override
        int run(QueueManager manager) throws IOException {
            List<QueueInfo> queues = manager.list().stream()
                    .flatMap(queue -> withSubqueues(manager, queue))
                    .toList();
            List<List<Object>> rows =
                    new ArrayList<>(List.of(List.of("NAME", "MESSAGES", "BYTES", "QUOTA (KB)", "KIND")));
            for (QueueInfo queue : queues) {
                rows.add(List.of(
                        queue.name(),
                        queue.messages(),
                        queue.bytes(),
                        Views.limit(queue.properties().quotaKb()),
                        queue.properties().kind()));
            }
            print(Views.table(rows), queues.stream().map(Views::fields).toList());
            return 0;
        }
    }

    @Command(
            name = "find",
            description = "Lists the directory's public queues that have the given properties.",
            footer = "%nExample: lanner.jar queue find --data data --label invoices")
    static final class Find extends ManagerCommand {
        @Mixin
        private PropertyOptions options;

        @Override
        int run(QueueManager manager) throws IOException {
            List<QueueInfo> queues = manager.findPublic(options.properties());
            List<List<Object>> rows =
                    new ArrayList<>(List.of(List.of("NAME", "FORMAT NAME", "BASE PRIORITY", "LABEL")));
            for (QueueInfo queue : queues) {
                rows.add(List.of(
                        queue.name(),
                        queue.formatName(),
                        queue.properties().basePriority(),
                        queue.properties().label()));
            }
            print(Views.table(rows), queues.stream().map(Views::fields).toList());
            return 0;
        }
    }
}
