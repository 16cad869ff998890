package io.lanner.embedded;

import io.lanner.api.Grant;
import io.lanner.config.Endpoint;
import io.lanner.config.ListenSettings;
import io.lanner.config.LocalSocket;
import io.lanner.protocol.ProtocolContext;
import io.lanner.protocol.Protocols;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.transfer.Inbound;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A queue manager that listens on a free port of the loopback address, whatever its directory's settings say. It has one
 * user, who may do anything. It needs {@code lanner-net} on the class path.
 */
public final class ListeningManager implements AutoCloseable {
    public static final Credentials USER = new Credentials("tester", "open-sesame");
    public static final ListenSettings LOOPBACK =
            new ListenSettings(new Endpoint("127.0.0.1", 0), null, true, ListenSettings.DEFAULT_MAX_CONNECTIONS);

    private final RunningManager manager;
    private final List<ProtocolContext.TcpListener> listeners = new ArrayList<>();

    public ListeningManager(Path directory) {
        this(directory, LOOPBACK, UnaryOperator.identity());
    }

    /** Takes a way to come between the listener and what logs clients in. */
    public ListeningManager(Path directory, ListenSettings settings, UnaryOperator<Authenticator> authenticators) {
        this.manager = RunningManager.onDisk(directory, EmbeddedManagers.Role.COMMAND, List.of());
        try (ManagerSession session = connect()) {
            if (session.admin().users().list().join().isEmpty()) {
                session.admin()
                        .users()
                        .add(USER.user(), quickHash(USER.password()), Grant.EVERYTHING)
                        .join();
            }
            ProtocolContext context = new OneAddress(
                    settings, authenticators.apply(manager.engine().authenticator(false)), listeners);
            Settings.of(Protocols.load(), List.of()).protocols().forEach(protocol -> protocol.listen(context));
        } catch (RuntimeException e) {
            manager.close();
            throw e;
        }
    }

    /** Returns a hash of one iteration. A real one takes about half a second to make, and as long to check. */
    public static PasswordHash quickHash(String password) {
        byte[] salt = new byte[16];
        try {
            byte[] hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, 1, 256))
                    .getEncoded();
            return PasswordHash.decode("pbkdf2-sha256:1:" + HexFormat.of().formatHex(salt) + ":"
                    + HexFormat.of().formatHex(hash));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns a URL with the user's credentials, to which more parameters can be added after an {@code &}. */
    public static String url(int port) {
        return "lanner://127.0.0.1:" + port + "?user=" + USER.user() + "&password=" + USER.password();
    }

    public int port() {
        return listeners.get(0).address().getPort();
    }

    /** Opens a session that does not cross the network. */
    public ManagerSession connect() {
        return manager.engine().connect();
    }

    @Override
    public void close() {
        listeners.forEach(ProtocolContext.Listener::close);
        manager.close();
    }

    private record OneAddress(ListenSettings address, Authenticator authenticator, List<TcpListener> listeners)
            implements ProtocolContext {
        @Override
        public Optional<ListenSettings> clientAddress() {
            return Optional.of(address);
        }

        @Override
        public Optional<LocalSocket> ownersSocket() {
            return Optional.empty();
        }

        @Override
        public Authenticator authenticator(boolean admitsOwner) {
            return authenticator;
        }

        @Override
        public Inbound inbound(Inbound.Access access) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void add(Listener listener) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void add(TcpListener listener, ListenSettings settings, String how) {
            listeners.add(listener);
        }
    }
}
