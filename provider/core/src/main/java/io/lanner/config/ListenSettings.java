package io.lanner.config;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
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

    /** Returns the address to bind, unless it is unsafe. It takes the name of the setting that gave the address. */
    public InetSocketAddress resolve(String setting) {
        InetAddress host;
        try {
            host = InetAddress.getByName(address.host());
        } catch (UnknownHostException e) {
            throw cannotListen(setting, e);
        }
        if (!host.isLoopbackAddress() && keyStore == null && tlsRequired) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(setting + "=" + address
                    + " can be reached from other machines, so it needs TLS. Set tls.keyStore and tls.keyStorePassword,"
                    + " or tls.required=false to let passwords and messages cross the network in the clear.");
        }
        return new InetSocketAddress(host, address.port());
    }

    public MessageQueueException cannotListen(String setting, Throwable cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                "Cannot listen on " + address + ": " + cause.getMessage() + ". Check the setting " + setting + ".",
                cause);
    }
}
