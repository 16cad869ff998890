package io.lanner.cli;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueManager;
import io.lanner.api.Transaction;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code send}. */
@Command(
        name = "send",
        description = "Sends a text message.",
        footer = "%nExample: lanner.jar send --data data orders 'one order'")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SendCommand extends ManagerCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
    private String name;

    @Parameters(index = "1", paramLabel = "TEXT", description = "The message's body.")
    private String text;

    @Option(
            names = "--express",
            description =
                    "Keep the message in memory only. It is lost when the queue manager stops, as one that this command starts does at once.")
    private boolean express;

    @Option(
            names = "--transactional",
            description = "Send in a transaction. That is the default for a queue that is known to be transactional.")
    private boolean transaction;

    @Override
    int run(QueueManager manager) throws IOException {
        MessageQueue queue = manager.open(name, Access.SEND);
        boolean transactional =
                FormatName.parseAll(name).stream().anyMatch(element -> isTransactional(manager, element));
        // The URL's defaultDelivery does not apply: an express message would end with this command.
        Message message = Message.of(text).withDelivery(express ? Delivery.EXPRESS : Delivery.RECOVERABLE);
        String id = queue.send(
                message, transaction || (transactional && !express) ? Transaction.SINGLE_MESSAGE : Transaction.NONE);
        print(id, Map.of("id", id));
        if (express && !transaction && !isRemote()) {
            warn("The message is express, and is lost now that the queue manager stops with this command.");
        }
        return 0;
    }

    /** The kind of a queue on another machine is known only if the directory has it. */
    private static boolean isTransactional(QueueManager manager, FormatName queue) {
        try {
            return manager.refresh(queue.toString()).properties().kind() == QueueKind.TRANSACTIONAL;
        } catch (MessageQueueException unknown) {
            return false;
        }
    }
}
