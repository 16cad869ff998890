package io.lanner.jms.session;

import io.lanner.api.ErrorCode;
import io.lanner.jms.message.Destinations;
import io.lanner.jms.message.Errors;
import io.lanner.selector.Selector;
import io.lanner.selector.SelectorException;
import io.lanner.spi.session.ReaderSpec;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** Checks what an application asks to consume, and puts it in the queue manager's terms. */
final class ReaderSpecs {
    private ReaderSpecs() {}

    static ReaderSpec describe(
            LannerConnection connection,
            ManagerCalls calls,
            @Nullable Destination destination,
            @Nullable String selector,
            ReaderSpec.Kind kind,
            @Nullable String name,
            boolean noLocal,
            long session)
            throws JMSException {
        boolean isTopic = Destinations.addressOf(destination).isTopic();
        String checkedSelector = checkedSelector(selector);
        if (kind.isNamed() && !isTopic) {
            throw new InvalidDestinationException(destination + " is a queue, and only a topic has subscriptions.");
        }
        if (kind == ReaderSpec.Kind.DURABLE && connection.getClientID() == null) {
            throw new jakarta.jms.IllegalStateException(
                    "An unshared durable subscription needs a client id. Set one on the connection, or with clientId in the URL.");
        }
        String subscription = kind.isNamed() ? subscriptionName(name) : "";
        return new ReaderSpec(
                connection.resolve(destination, calls),
                checkedSelector,
                kind,
                subscription,
                noLocal && isTopic,
                session);
    }

    /** Returns a selector's text, which is empty if it selects everything. */
    static String checkedSelector(@Nullable String selector) throws JMSException {
        try {
            return Selector.parse(selector).text();
        } catch (SelectorException e) {
            throw Errors.linked(
                    new InvalidSelectorException(e.getMessage(), ErrorCode.MQ_ERROR_INVALID_PARAMETER.name()), e);
        }
    }

    static String subscriptionName(@Nullable String name) throws JMSException {
        if (name == null || name.isEmpty()) {
            throw new InvalidDestinationException("The subscription has no name.");
        }
        return name;
    }
}
