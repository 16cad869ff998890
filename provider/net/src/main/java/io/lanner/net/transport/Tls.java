package io.lanner.net.transport;

import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Makes the JDK's TLS engines from key stores. */
public final class Tls {
    /** The first byte of a TLS handshake. No frame before a login is long enough to begin with it. */
    public static final byte FIRST_BYTE = 0x16;

    private final SSLContext context;

    private final boolean needsClientCertificate;

    private Tls(SSLContext context, boolean needsClientCertificate) {
        this.context = context;
        this.needsClientCertificate = needsClientCertificate;
    }

    /** Returns null without a key store. It takes what clients' certificates are checked against, or null to ask for none. */
    public static @Nullable Tls forListener(@Nullable KeyFile own, @Nullable KeyFile clients) {
        return own == null ? null : new Tls(own.serverContext(clients), clients != null);
    }

    /** Takes the certificates to trust, or null for the JVM's own, and the one to show if it is asked for any. */
    public static Tls forClient(@Nullable KeyFile trusted, @Nullable KeyFile own) {
        return new Tls(KeyFile.clientContext(trusted, own), false);
    }

    public SslHandler accept() {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setNeedClientAuth(needsClientCertificate);
        return new SslHandler(engine);
    }

    /** Returns a handler that takes only a certificate for the endpoint's host. */
    SslHandler connect(Endpoint endpoint) {
        SSLEngine engine = context.createSSLEngine(endpoint.host(), endpoint.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return new SslHandler(engine);
    }
}
