package io.lanner.examples.camel;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;

/**
 * Moves the messages of one queue, in order. Each is on Lanner's disk before Artemis lets go of it, so a crash between the
 * two loses nothing, and moves that one message again.
 */
public final class BacklogRoute extends RouteBuilder {
    private final ConnectionFactory artemis;
    private final ConnectionFactory lanner;
    private final String queue;

    public BacklogRoute(ConnectionFactory artemis, ConnectionFactory lanner, String queue) {
        this.artemis = artemis;
        this.lanner = lanner;
        this.queue = queue;
    }

    @Override
    public void configure() {
        // Rolling back instead would use up the message's delivery attempts, after which Artemis may drop it.
        errorHandler(defaultErrorHandler()
                .maximumRedeliveries(-1)
                .allowRedeliveryWhileStopping(false)
                .retryAttemptedLogLevel(LoggingLevel.WARN));

        getContext().addComponent("artemis-" + queue, source());
        getContext().addComponent("lanner-" + queue, target());
        from("artemis-" + queue + ":" + queue)
                .process(BacklogRoute::makePersistent)
                .to("lanner-" + queue + ":" + queue);
    }

    /** An express message would be gone as soon as an embedded queue manager had stopped. */
    private static void makePersistent(Exchange exchange) throws JMSException, InvalidPayloadException {
        Message original = exchange.getIn().getMandatoryBody(Message.class);
        original.setJMSDeliveryMode(DeliveryMode.PERSISTENT);
    }

    private JmsComponent source() {
        JmsComponent source = JmsComponent.jmsComponent(artemis);
        source.setTransacted(true);
        source.setLazyCreateTransactionManager(false);
        source.setMapJmsMessage(false);
        // A request is for the queue's consumers to answer, not for this route.
        source.setDisableReplyTo(true);
        return source;
    }

    /** Not transacted: the send must be over before Artemis commits. */
    private JmsComponent target() {
        JmsComponent target = JmsComponent.jmsComponent(lanner);
        // Camel's own copy would rename some properties and leave out others.
        target.setForceSendOriginalMessage(true);
        target.setPreserveMessageQos(true);
        return target;
    }
}
