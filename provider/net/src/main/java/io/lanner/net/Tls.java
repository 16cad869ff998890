package io.lanner.net;

import io.lanner.network.Endpoint;
import io.lanner.network.KeyFile;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Makes the JDK's TLS engines from key stores. */
final class Tls {
    /** The first byte of a TLS handshake. No frame before a login is long enough to begin with it. */
    static final byte FIRST_BYTE = 0x16;

    private final SSLContext context;

    private Tls(SSLContext context) {
        this.context = context;
    }

    static Tls forListener(KeyFile file) {
        return new Tls(file.serverContext());
    }

    /** Takes the certificates to trust, or null for the JVM's own. */
    static Tls forClient(@Nullable KeyFile file) {
        return new Tls(KeyFile.clientContext(file));
    }

    SslHandler accept() {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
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
