package io.lanner.it.backlog;

import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Artemis in this JVM, with no socket. By default it syncs each commit, and pages beyond half of the heap. */
final class ArtemisBroker implements Broker {
    private static final String IN_THIS_JVM = "vm://0";

    /** At the default level its audit log has lines for every message, which would be unfair to it. */
    private static final Logger LOG = Logger.getLogger("org.apache.activemq");

    private @Nullable EmbeddedActiveMQ server;

    @Override
    public ConnectionFactory start(Path data) throws Exception {
        LOG.setLevel(Level.WARNING);
        Configuration configuration = new ConfigurationImpl()
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setJournalDatasync(true)
                .setJournalSyncTransactional(true)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("in-vm", IN_THIS_JVM);
        configuration.setBrokerInstance(data.toFile());
        server = new EmbeddedActiveMQ().setConfiguration(configuration).start();
        return new ActiveMQConnectionFactory(IN_THIS_JVM);
    }

    @Override
    public void stop() throws Exception {
        if (server != null) {
            server.stop();
        }
    }
}
