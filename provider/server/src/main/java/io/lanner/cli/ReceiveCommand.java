package io.lanner.cli;

import io.lanner.jms.Connector;
import io.lanner.jms.Container;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code receive}. */
@Command(
        name = "receive",
        description = "Removes the next message from a queue and prints its body.",
        footer = "%nExample: lanner.jar receive --data data orders")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReceiveCommand extends ManagerCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
    private String queue;

    @Override
    int run(Connector connector) throws JMSException, IOException {
        try (JMSContext context = connector.createContext(Container.NONE, JMSContext.CLIENT_ACKNOWLEDGE)) {
            Message message = context.createConsumer(context.createQueue(queue)).receiveNoWait();
            if (message == null) {
                return refuse("Queue '" + queue + "' has no message to receive.");
            }
            MessageView view = new MessageView(message);
            // Printed first, so that a closed pipe or a full disk leaves the message in its queue.
            print(view.text(), view.fields());
            message.acknowledge();
            return 0;
        }
    }
}
