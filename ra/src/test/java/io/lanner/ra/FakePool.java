package io.lanner.ra;

import jakarta.jms.ConnectionFactory;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.security.PasswordCredential;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.security.auth.Subject;

/** A container's pool for one thread. It keeps every connection, and lends whichever the factory matches. */
final class FakePool {
    final LannerManagedConnectionFactory managed = new LannerManagedConnectionFactory();
    final Set<ManagedConnection> connections = new LinkedHashSet<>();

    /** The container's own sign-on, if it has one. */
    Subject subject;

    /** Set while the thread's transaction has failed. */
    boolean refuses;

    ManagedConnection lastLent;

    FakePool(LannerResourceAdapter adapter) {
        managed.setResourceAdapter(adapter);
    }

    static Subject subject(String user, String password) {
        Subject subject = new Subject();
        subject.getPrivateCredentials().add(new PasswordCredential(user, password.toCharArray()));
        return subject;
    }

    ConnectionFactory factory() {
        return (ConnectionFactory) managed.createConnectionFactory((ignored, request) -> lend(request));
    }

    private Object lend(ConnectionRequestInfo request) throws ResourceException {
        if (refuses) {
            throw new ResourceException("The transaction is not active");
        }
        ManagedConnection match = managed.matchManagedConnections(connections, subject, request);
        lastLent = match != null ? match : managed.createManagedConnection(subject, request);
        connections.add(lastLent);
        return lastLent.getConnection(subject, request);
    }
}
