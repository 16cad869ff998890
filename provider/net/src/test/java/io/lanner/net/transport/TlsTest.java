package io.lanner.net.transport;

import static io.lanner.net.testing.KeyStores.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.embedded.ListeningManager;
import io.lanner.net.NetFixture;
import io.lanner.net.testing.KeyStores;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest extends NetFixture {

    @TempDir
    static Path keys;

    /** A key store is also the trust store for its own certificate. */
    private static Path forLoopback;

    private static Path forAnotherHost;

    @BeforeAll
    static void makeKeys() throws Exception {
        forLoopback = KeyStores.make(keys.resolve("loopback.p12"), "ip:127.0.0.1");
        forAnotherHost = KeyStores.make(keys.resolve("other.p12"), "dns:other.invalid");
    }

    @Test
    void aLargeMessageCrossesBothWaysAndTheSessionReconnects() {
        listenWith(forLoopback);
        ManagerSession session = secure(trusting(forLoopback));
        String large = "x".repeat(5_000_000);
        send(session, large).join();

        reconnect(session);

        assertThat(text(receive(session, reader(session), Scope.NONE))).isEqualTo(large);
    }

    @Test
    void aTrustedCertificateForAnotherHostIsRefused() {
        listenWith(forAnotherHost);

        assertThat(failure(secure(trusting(forAnotherHost)).ready()))
                .hasMessageContainingAll("TLS failed", "subject alternative names");
    }

    @Test
    void anUntrustedCertificateIsRefused() {
        listenWith(forLoopback);

        assertThat(failure(secure(trusting(forAnotherHost)).ready()))
                .hasMessageContainingAll("TLS failed", "PKIX", "trustStore");
    }

    @Test
    void aPlainClientIsToldToUseTls() {
        listenWith(forLoopback);

        assertThat(failure(remoteManager(url("")).connect(ListeningManager.USER).ready()))
                .hasMessageContaining("uses TLS. Write lanners://");
    }

    @Test
    void aTlsClientIsToldThatTheListenerIsPlain() {
        assertThat(failure(secure(trusting(forLoopback)).ready()))
                .hasMessageContaining("does not use TLS. Write lanner://");
    }

    @Test
    void aStoreThatCannotBeOpenedNamesItsSettingsAndNotItsPassword(@TempDir Path elsewhere) {
        assertThat(failure(secure(trusting(forLoopback) + "-wrong").ready()))
                .hasMessageContainingAll(forLoopback.toString(), "trustStorePassword")
                .hasMessageNotContaining(PASSWORD);
        assertThatThrownBy(() -> new ListeningManager(
                        elsewhere,
                        settings(new KeyFile(forLoopback, PASSWORD + "-wrong")),
                        authenticator -> authenticator))
                .hasMessageContainingAll(forLoopback.toString(), "tls.keyStorePassword")
                .hasMessageNotContaining(PASSWORD);
    }

    @Test
    void listeningBeyondLoopbackWithoutTlsIsRefused(@TempDir Path elsewhere) {
        // Its port is taken, so that nothing would be left listening even if this were not refused.
        ListenSettings beyond = new ListenSettings(new Endpoint("0.0.0.0", manager.port()), null, true, 1);

        assertThatThrownBy(() -> new ListeningManager(elsewhere, beyond, authenticator -> authenticator))
                .hasMessageContainingAll("listen=0.0.0.0", "tls.keyStore", "tls.required=false");
    }

    private void listenWith(Path keyStore) {
        stop();
        start(new ListeningManager(
                directory, settings(new KeyFile(keyStore, PASSWORD)), authenticator -> authenticator));
    }

    private ManagerSession secure(String parameters) {
        return remoteManager(url(parameters).replace("lanner://", "lanners://")).connect(ListeningManager.USER);
    }

    private static ListenSettings settings(KeyFile keyStore) {
        return new ListenSettings(ListeningManager.LOOPBACK.address(), keyStore, true, 10);
    }

    private static String trusting(Path store) {
        return "trustStore=" + store + "&trustStorePassword=" + PASSWORD;
    }
}
