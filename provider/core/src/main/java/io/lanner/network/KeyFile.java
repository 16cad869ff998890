package io.lanner.network;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.util.Collections;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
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

    /** Returns what a listener shows its certificate with. */
    public SSLContext serverContext() {
        try {
            KeyStore store = load();
            if (!hasKey(store)) {
                throw new KeyStoreException("it holds no private key");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password.toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(this, "tls.keyStore and tls.keyStorePassword", e);
        }
    }

    /** Returns what a client checks certificates with. It takes those to trust, or null for the JVM's own. */
    public static SSLContext clientContext(@Nullable KeyFile trusted) {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            KeyStore store = trusted == null ? null : trusted.load();
            if (store != null && store.size() == 0) {
                throw new KeyStoreException("it shows no certificate");
            }
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(trusted, "the URL's trustStore and trustStorePassword", e);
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
