package io.lanner.net;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.network.Endpoint;
import io.lanner.network.KeyFile;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.util.Collections;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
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
        try {
            KeyStore store = load(file);
            if (!hasKey(store)) {
                throw new KeyStoreException("it holds no private key");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, file.password().toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return new Tls(context);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(file, "tls.keyStore and tls.keyStorePassword", e);
        }
    }

    /** Takes the certificates to trust, or null for the JVM's own. */
    static Tls forClient(@Nullable KeyFile file) {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            KeyStore store = file == null ? null : load(file);
            if (store != null && store.size() == 0) {
                throw new KeyStoreException("it shows no certificate");
            }
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return new Tls(context);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(file, "the URL's trustStore and trustStorePassword", e);
        }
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

    private static KeyStore load(KeyFile file) throws IOException, GeneralSecurityException {
        char[] password = file.password().isEmpty() ? null : file.password().toCharArray();
        return KeyStore.getInstance(file.path().toFile(), password);
    }

    private static boolean hasKey(KeyStore store) throws KeyStoreException {
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias)) {
                return true;
            }
        }
        return false;
    }

    private static MessageQueueException unusable(@Nullable KeyFile file, String settings, Exception cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                "Cannot use " + Objects.toString(file, "the JVM's trust store") + " for TLS: " + cause.getMessage()
                        + ". Check " + settings + ".",
                cause);
    }
}
