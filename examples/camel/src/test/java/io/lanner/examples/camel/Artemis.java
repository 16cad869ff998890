package io.lanner.examples.camel;

import java.net.URL;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/** Artemis in this JVM, with a journal and no socket. */
final class Artemis {
    static final String URL = "vm://0";

    /** At the default level its audit log has lines for every message. */
    private static final Logger LOG = Logger.getLogger("org.apache.activemq");

    private final Path data;
    private EmbeddedActiveMQ server;

    Artemis(Path data) {
        this.data = data;
        LOG.setLevel(Level.SEVERE);
    }

    void start() throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setJournalType(JournalType.NIO)
                .setJournalFileSize(1 << 20)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("in-vm", URL);
        configuration.setBrokerInstance(data.toFile());
        server = new EmbeddedActiveMQ().setConfiguration(configuration).start();
    }

    long depth(String queue) {
        return server.getActiveMQServer().locateQueue(queue).getMessageCount();
    }

    void stop() throws Exception {
        server.stop();
    }
}
