package io.lanner.it.migration;

import io.lanner.it.server.AppServer;
import java.io.IOException;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** What one kind of server adds to the standard's ways of naming factories and destinations. */
interface Idioms {
    /** The JNDI name of a queue that the server's configuration has. */
    String CONFIGURED_QUEUE = "jms/queue/incoming";

    /** Returns how its own broker's name begins in a connection's metadata. */
    String ownProvider();

    /** Returns the JNDI name of its usual factory for XA. */
    String xaFactory();

    String transactionManager();

    /** Gives a server that has not started yet its own broker, with {@link #CONFIGURED_QUEUE} and whatever else is checked. */
    void configure(AppServer server) throws IOException;

    void extend(WebArchive application);

    /** Deploys what goes beside the application, from a scratch directory. */
    void deployOthers(AppServer server, Path directory) throws IOException;

    /** Asserts that each of them works, and leads to a provider. */
    void check(Shop shop, String provider) throws IOException;
}
