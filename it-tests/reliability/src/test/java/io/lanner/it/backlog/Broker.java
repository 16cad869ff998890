package io.lanner.it.backlog;

import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;

/** An embedded provider that can be started again after it has stopped. It creates queues on first use. */
interface Broker {
    ConnectionFactory start(Path data) throws Exception;

    void stop() throws Exception;
}
