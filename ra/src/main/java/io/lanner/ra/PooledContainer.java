package io.lanner.ra;

import io.lanner.jms.Container;
import io.lanner.jms.Enlistment;
import jakarta.jms.JMSException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import org.jspecify.annotations.Nullable;

/**
 * Borrows a managed connection for each send and receive, which has the container enlist it in the caller's
 * transaction. A session therefore follows its caller from one transaction to the next, however early it was opened,
 * and one that is never closed keeps nothing from the pool.
 */
record PooledContainer(LannerManagedConnectionFactory factory, ConnectionManager manager) implements Container {
    @Override
    public Enlistment enlist() throws JMSException {
        try {
            return (Enlistment) manager.allocateConnection(factory, null);
        } catch (ResourceException e) {
            throw failure(
                    "The container gave no connection, as happens once a transaction is marked for rollback or has timed out",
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

    static JMSException failure(String what, ResourceException cause) {
        JMSException failure = new JMSException(what + ": " + cause.getMessage(), null, cause);
        failure.initCause(cause);
        return failure;
    }
}
