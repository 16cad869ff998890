package io.lanner.config;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.util.Collections;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A key store or a trust store.
 *
 * @param password empty for none
 */
public record KeyFile(Path path, String password) {
    @Override
    public String toString() {
        return path.toString();
    }

    /** Returns what a listener shows its certificate with. It takes those of the clients to trust, if it asks for any. */
    public SSLContext serverContext(@Nullable KeyFile clients) {
        return context(
                keyManagers(),
                clients == null ? null : clients.trustManagers("srmp.trustStore and srmp.trustStorePassword"));
    }

    /**
     * Returns what a client checks certificates with.
     *
     * @param trusted null for the JVM's own
     * @param own what it shows if it is asked, or null for nothing
     */
    public static SSLContext clientContext(@Nullable KeyFile trusted, @Nullable KeyFile own) {
        return context(
                own == null ? null : own.keyManagers(),
                trusted == null ? null : trusted.trustManagers("the URL's trustStore and trustStorePassword"));
    }

    private static SSLContext context(KeyManager @Nullable [] keys, TrustManager @Nullable [] trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw unusable(null, "the JVM's settings for TLS", e);
        }
    }

    private KeyManager[] keyManagers() {
        try {
            KeyStore store = load();
            if (!hasKey(store)) {
                throw new KeyStoreException("it holds no private key");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password.toCharArray());
            return keys.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(this, "tls.keyStore and tls.keyStorePassword", e);
        }
    }

    private TrustManager[] trustManagers(String settings) {
        try {
            KeyStore store = load();
            if (store.size() == 0) {
                throw new KeyStoreException("it shows no certificate");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            return trust.getTrustManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(this, settings, e);
        }
    }

    private KeyStore load() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(path.toFile(), password.isEmpty() ? null : password.toCharArray());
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
