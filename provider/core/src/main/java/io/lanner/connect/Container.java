package io.lanner.connect;

import io.lanner.spi.message.Address;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** What an application server adds to a connection. The defaults are those of Java SE. */
public interface Container {
    /** No container: nothing is enlisted, and everything is allowed. */
    Container NONE = new Container() {};

    /** Joins the calling thread's transaction, if it has one, for one send or receive. */
    default Enlistment enlist() throws JMSException {
        return Enlistment.NONE;
    }

    /** Returns the client id that the factory was configured with, or null to take the URL's. */
    default @Nullable String clientId() {
        return null;
    }

    /** Tells whether another provider's queue or topic is the server's definition of one, to be created if it is missing. */
    default boolean definesDestinations() {
        return false;
    }

    /** Tells whether a missing destination is created at its first use, even if the URL does not say so. */
    default boolean autoCreates(Address destination) {
        return false;
    }

    /** Tells whether a transacted session that sends, and never commits or rolls back, is committed all the same. */
    default boolean commitsImplicitly() {
        return false;
    }

    /** Throws if a consumer may not have a message listener. */
    default void checkConsumerListenerAllowed() throws JMSException {
        checkAllowed("use a message listener");
    }

    /** Throws if the container forbids something that Jakarta Messaging allows only in Java SE. */
    default void checkAllowed(String action) throws JMSException {}
}
