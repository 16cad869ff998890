package io.lanner.it.benchmark.provider;

import java.util.List;

/** One JMS provider in one configuration. Every configuration syncs a recoverable send before confirming it. */
interface Provider {
    /** Starts a broker that runs until this JVM ends, and returns factories that reach it without a socket. */
    Factories start(BrokerSpec spec) throws Exception;

    /** Returns factories for a broker that listens on a loopback port. */
    Factories connect(int port);

    /** Starts brokers that keep copies of each other's messages. */
    default Replicas replicate(RunSettings run, List<String> queues) throws Exception {
        throw new UnsupportedOperationException("It has no replication");
    }

    /** Returns the name to send to, on a forwarding broker, for a queue on the far one. */
    default String farName(String queue) {
        return queue;
    }
}
