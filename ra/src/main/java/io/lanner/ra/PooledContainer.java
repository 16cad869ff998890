package io.lanner.ra;

import io.lanner.connect.Container;
import io.lanner.connect.Enlistment;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Credentials;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Borrows a managed connection for each send and receive, which has the container enlist it in the caller's
 * transaction. A session therefore follows its caller from one transaction to the next, however early it was opened,
 * and one that is never closed keeps nothing from the pool.
 *
 * @param signOn the user that the application gave, or {@link SignOn#NONE}
 * @param credentials whom the connection signs on as, or null for the URL's user
 * @param assumed whether the container could not be asked for those
 */
record PooledContainer(
        LannerManagedConnectionFactory factory,
        ConnectionManager manager,
        SignOn signOn,
        @Nullable Credentials credentials,
        boolean assumed,
        FactoryOptions options)
        implements Container {
    /** Finds out whom a new connection signs on as. A container tells of its own sign-on only when it lends a connection. */
    static PooledContainer signOn(
            LannerManagedConnectionFactory factory,
            ConnectionManager manager,
            @Nullable Credentials given,
            FactoryOptions options) {
        if (given != null) {
            return new PooledContainer(factory, manager, new SignOn(given), given, false, options);
        }
        try (ConnectionHandle handle = (ConnectionHandle) manager.allocateConnection(factory, SignOn.NONE)) {
            return new PooledContainer(factory, manager, SignOn.NONE, handle.credentials(), false, options);
        } catch (ResourceException e) {
            // A connection can be opened in a transaction that has failed. If the manager is why, opening it says so.
            return new PooledContainer(factory, manager, SignOn.NONE, factory.credentials(), true, options);
        }
    }

    @Override
    public Enlistment enlist() throws JMSException {
        ConnectionHandle handle = borrow();
        if (assumed && !Objects.equals(handle.credentials(), credentials)) {
            handle.close();
            throw new JMSSecurityException(
                    "This connection was opened when the container could not sign it on. Open another.");
        }
        return handle;
    }

    @Override
    public @Nullable String clientId() {
        return options.identity().getClientId();
    }

    @Override
    public boolean autoCreates(Address destination) {
        return options.autoCreate().covers(destination);
    }

    @Override
    public boolean commitsImplicitly() {
        return options.openMqRules();
    }

    @Override
    public void checkConsumerListenerAllowed() throws JMSException {
        if (!options.openMqRules()) {
            Container.super.checkConsumerListenerAllowed();
        }
    }

    @Override
    public void checkAllowed(String action) throws JMSException {
        throw new jakarta.jms.IllegalStateException("An application in a web or EJB container may not " + action + ".");
    }

    private ConnectionHandle borrow() throws JMSException {
        try {
            return (ConnectionHandle) manager.allocateConnection(factory, signOn);
        } catch (ResourceException e) {
            throw failure(
                    "The container gave no connection, as happens in a transaction that is marked for rollback or has timed"
                            + " out, or that cannot reach the queue manager",
                    e);
        }
    }

    static JMSException failure(String what, ResourceException cause) {
        JMSException failure = new JMSException(what + ": " + cause.getMessage(), null, cause);
        failure.initCause(cause);
        return failure;
    }
}
