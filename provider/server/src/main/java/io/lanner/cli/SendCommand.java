package io.lanner.cli;

import io.lanner.jms.Connector;
import io.lanner.jms.Container;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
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
    private String queue;

    @Parameters(index = "1", paramLabel = "TEXT", description = "The message's body.")
    private String text;

    @Option(
            names = "--express",
            description =
                    "Keep the message in memory only. It is lost when the queue manager stops, as one that this command starts does at once.")
    private boolean express;

    @Override
    int run(Connector connector) throws JMSException, IOException {
        try (JMSContext context = connector.createContext(Container.NONE, JMSContext.AUTO_ACKNOWLEDGE)) {
            JMSProducer producer = context.createProducer();
            if (express) {
                producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
            }
            Message message = context.createTextMessage(text);
            producer.send(context.createQueue(queue), message);
            print(message.getJMSMessageID(), Map.of("id", message.getJMSMessageID()));
            if (message.getJMSDeliveryMode() == DeliveryMode.NON_PERSISTENT) {
                warn("The message is express, and is lost now that the queue manager stops with this command.");
            }
            return 0;
        }
    }
}
