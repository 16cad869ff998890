package io.lanner.embedded;

import io.lanner.api.Grant;
import io.lanner.config.Endpoint;
import io.lanner.config.ListenSettings;
import io.lanner.protocol.Network;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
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
    private final Network.TcpListener listener;

    public ListeningManager(Path directory) {
        this(directory, LOOPBACK, host -> host);
    }

    /** Takes a way to come between the listener and its host. */
    public ListeningManager(Path directory, ListenSettings settings, UnaryOperator<Authenticator> hosts) {
        this.manager = RunningManager.onDisk(directory, EmbeddedManagers.Role.COMMAND);
        try (ManagerSession port = connect()) {
            if (port.admin().users().list().join().isEmpty()) {
                port.admin()
                        .users()
                        .add(USER.user(), quickHash(USER.password()), Grant.EVERYTHING)
                        .join();
            }
            this.listener =
                    Network.load().listen(settings, hosts.apply(manager.engine().host()));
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
        return listener.address().getPort();
    }

    /** Opens a port that does not cross the network. */
    public ManagerSession connect() {
        return manager.engine().connect();
    }

    @Override
    public void close() {
        listener.close();
        manager.close();
    }
}
