package io.lanner.ra;

import io.lanner.jms.Container;
import io.lanner.spi.Credentials;
import jakarta.jms.JMSException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import org.jspecify.annotations.Nullable;

/**
 * Borrows a managed connection for each send and receive, which has the container enlist it in the caller's
 * transaction. A session therefore follows its caller from one transaction to the next, however early it was opened,
 * and one that is never closed keeps nothing from the pool.
 *
 * @param signOn the user that the application gave, or null
 */
record PooledContainer(
        LannerManagedConnectionFactory factory,
        ConnectionManager manager,
        @Nullable SignOn signOn) implements Container {
    @Override
    public Lease enlist() throws JMSException {
        try {
            return (Lease) manager.allocateConnection(factory, signOn);
        } catch (ResourceException e) {
            throw failure(
                    "The container gave no connection, as happens in a transaction that is marked for rollback or has timed"
                            + " out, or that cannot reach the queue manager",
                    e);
        }
    }

    @Override
    public @Nullable String clientId() {
        return factory.getClientId();
    }

    @Override
    public void checkAllowed(String action) throws JMSException {
        throw new jakarta.jms.IllegalStateException("An application in a web or EJB container may not " + action + ".");
    }

    /** Returns whom a connection signs on as, or null for the URL's user. */
    @Nullable
    Credentials credentials() throws JMSException {
        if (signOn != null) {
            return signOn.credentials();
        }
        // A container tells of its own sign-on only when it lends a connection.
        try (Lease lease = enlist()) {
            return lease.credentials();
        }
    }

    static JMSException failure(String what, ResourceException cause) {
        JMSException failure = new JMSException(what + ": " + cause.getMessage(), null, cause);
        failure.initCause(cause);
        return failure;
    }
}
