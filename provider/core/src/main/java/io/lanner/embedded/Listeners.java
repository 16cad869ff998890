package io.lanner.embedded;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.config.Endpoint;
import io.lanner.config.ListenSettings;
import io.lanner.config.LocalSocket;
import io.lanner.engine.Engine;
import io.lanner.protocol.Network;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.transfer.SrmpPort;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** The sockets on which a queue manager is reached. */
final class Listeners implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Listeners.class.getName());

    private final String managerName;
    private final List<Network.Listener> listeners = new ArrayList<>();

    private Listeners(String managerName) {
        this.managerName = managerName;
    }

    /**
     * Binds what the settings ask for.
     *
     * @param fallback where to listen if they do not say
     * @param engine returns the engine of the moment, or refuses
     */
    static Listeners open(Settings settings, Optional<Endpoint> fallback, Supplier<Engine> engine) {
        Listeners opened = new Listeners(settings.managerName());
        try {
            settings.listening(fallback)
                    .ifPresent(socket -> opened.add(
                            Network.load()
                                    .listen(
                                            socket,
                                            new CurrentHost(() -> engine.get().host())),
                            socket,
                            "on"));
            SrmpPort posts = post -> completedFuture(post)
                    .thenCompose(taken -> engine.get().srmpPort().post(taken));
            settings.srmp
                    .listening()
                    .ifPresent(srmp -> opened.add(Network.load().listen(srmp, posts), srmp.socket(), "for SRMP on"));
            opened.listenLocally(
                    settings.directory, new CurrentHost(() -> engine.get().ownersHost()));
            return opened;
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    @Override
    public void close() {
        listeners.forEach(Network.Listener::close);
    }

    private void add(Network.TcpListener listener, ListenSettings settings, String how) {
        listeners.add(listener);
        Endpoint bound =
                new Endpoint(settings.address().host(), listener.address().getPort());
        LOG.log(
                Level.INFO,
                "Queue manager " + managerName + " is listening " + how + " " + bound
                        + (settings.keyStore() == null ? "." : " with TLS."));
    }

    /** Some file systems have no sockets, which is no reason to keep applications from their queues. */
    private void listenLocally(Path directory, Authenticator host) {
        try {
            Optional<Network> network = Network.find();
            if (network.isPresent()) {
                listeners.add(network.get().listen(new LocalSocket(directory), host));
            }
        } catch (IOException | UnsupportedOperationException e) {
            LOG.log(
                    Level.WARNING,
                    "Cannot make a socket in " + directory + ", so commands cannot use it while this runs: " + e);
        }
    }

    private record CurrentHost(Supplier<Authenticator> host) implements Authenticator {
        @Override
        public RemoteClient logIn(Credentials credentials, UUID client) {
            return host.get().logIn(credentials, client);
        }

        @Override
        public boolean isCached(Credentials credentials) {
            try {
                return host.get().isCached(credentials);
            } catch (UnreachableException noEngine) {
                // Being turned away is quick.
                return true;
            }
        }
    }
}
