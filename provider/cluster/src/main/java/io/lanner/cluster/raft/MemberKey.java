package io.lanner.cluster.raft;

import static java.util.Objects.requireNonNullElse;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.embedded.ClusterSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;

/** A member's private key, its certificate, which bears its name, and the certificate of the cluster's authority. */
public record MemberKey(PrivateKey key, X509Certificate certificate, X509Certificate authority) {
    public static final String ALIAS = "member";

    /** The format needs one. What protects a key is its file's permissions, as with a password in the settings. */
    public static final String PASSWORD = "lanner";

    public static MemberKey read(Path file) {
        if (!Files.exists(file)) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("There is no " + file
                    + ". Make the members' keys with 'lanner.jar cluster keys', and give each its own.");
        }
        try {
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            if (store.getKey(ALIAS, PASSWORD.toCharArray()) instanceof PrivateKey key
                    && store.getCertificateChain(ALIAS).length == 2) {
                Certificate[] chain = store.getCertificateChain(ALIAS);
                return new MemberKey(key, (X509Certificate) chain[0], (X509Certificate) chain[1]);
            }
            throw new KeyStoreException("it holds no member's key");
        } catch (IOException | GeneralSecurityException e) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                    "Cannot use " + file + ": " + e.getMessage() + ". It must be a " + ClusterSettings.KEY_FILE
                            + " from 'lanner.jar cluster keys'.",
                    e);
        }
    }

    String name() {
        return certificate.getSubjectX500Principal().getName().replaceFirst("^CN=", "");
    }

    /** Tells whether the others would take its certificate at a host. */
    public boolean isFor(String host) {
        try {
            for (List<?> name : requireNonNullElse(certificate.getSubjectAlternativeNames(), List.<List<?>>of())) {
                String named = String.valueOf(name.get(1));
                boolean areIpv6 = named.contains(":") && host.contains(":");
                if (areIpv6
                        ? InetAddress.getByName(named).equals(InetAddress.getByName(host))
                        : named.equalsIgnoreCase(host)) {
                    return true;
                }
            }
            return false;
        } catch (GeneralSecurityException | UnknownHostException malformed) {
            return false;
        }
    }

    public byte[] encode() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(ALIAS, key, PASSWORD.toCharArray(), new Certificate[] {certificate, authority});
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        store.store(bytes, PASSWORD.toCharArray());
        return bytes.toByteArray();
    }

    /** Keeps the key out of logs. */
    @Override
    public String toString() {
        return "the key of member " + name();
    }
}
