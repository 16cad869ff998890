package io.lanner.it.app;

import io.lanner.api.QueueManager;
import io.lanner.api.QueueManagerFactory;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;

/** An application's injected way to the MSMQ-style API. */
@ApplicationScoped
public class Queues {
    @Resource(lookup = "lanner/ConnectionFactory")
    private QueueManagerFactory factory;

    public QueueManager open() {
        return factory.openQueueManager();
    }
}
