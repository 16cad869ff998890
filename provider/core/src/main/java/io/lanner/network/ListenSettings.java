package io.lanner.network;

import org.jspecify.annotations.Nullable;

/**
 * Where and how a queue manager listens.
 *
 * @param keyStore its certificate and key for TLS, or null to listen without
 * @param tlsRequired whether to refuse an address beyond loopback that has no TLS
 */
public record ListenSettings(Endpoint address, @Nullable KeyFile keyStore, boolean tlsRequired, int maxConnections) {
    public static final Endpoint DEFAULT_ADDRESS = new Endpoint("127.0.0.1", Endpoint.DEFAULT_PORT);
    public static final int DEFAULT_MAX_CONNECTIONS = 1000;
}
