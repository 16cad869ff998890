package io.lanner.embedded;

import static java.util.Objects.requireNonNull;

import io.lanner.engine.Engine;
import io.lanner.engine.EngineSettings;
import io.lanner.engine.Topology;
import io.lanner.jmx.Beans;
import io.lanner.network.Endpoint;
import io.lanner.network.KeyFile;
import io.lanner.network.ListenSettings;
import io.lanner.network.LocalSocket;
import io.lanner.network.Network;
import io.lanner.network.RemoteUrl;
import io.lanner.network.SrmpListening;
import io.lanner.network.SrmpUrl;
import io.lanner.spi.SrmpPeer;
import io.lanner.store.JournalStore;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One queue manager in this JVM: its engine, and the clock, listeners, dialers and beans that it owns. */
final class RunningManager implements AutoCloseable {
    private static final Logger LOG = System.getLogger(RunningManager.class.getName());

    private final SystemClock clock = new SystemClock();
    private final List<Network.Dialer> dialers = new ArrayList<>();
    private final List<SrmpPeer> srmpPeers = new ArrayList<>();
    private @Nullable Engine engine;
    private final List<Network.Listener> listeners = new ArrayList<>();
    private @Nullable Beans beans;

    private RunningManager() {}

    static RunningManager onDisk(Path directory, EmbeddedManagers.Role role) {
        Settings settings = Settings.read(directory.toAbsolutePath(), System.getenv());
        return start(manager -> {
            List<Topology.Peer> peers = new ArrayList<>();
            settings.peers.forEach((name, url) -> peers.add(manager.dial(name, url)));
            Topology.Srmp posted = settings.srmp.topology(url -> manager.postTo(url, settings.keyStore()));
            manager.engine = Engine.open(
                    JournalStore.open(EmbeddedManagers.storeIn(directory), JournalStore.DEFAULT_SEGMENT_BYTES),
                    manager.clock,
                    settings.forEngine(peers, posted, role != EmbeddedManagers.Role.COMMAND));
            switch (role) {
                case EMBEDDED -> settings.listening(Optional.empty()).ifPresent(manager::listen);
                case SERVER ->
                    settings.listening(Optional.of(ListenSettings.DEFAULT_ADDRESS))
                            .ifPresent(manager::listen);
                case COMMAND -> {}
            }
            if (role != EmbeddedManagers.Role.COMMAND) {
                settings.srmp.listening().ifPresent(manager::listen);
                manager.listenLocally(directory);
                manager.showBeans(EmbeddedManagers.identify(directory).toString());
            }
        });
    }

    static RunningManager inMemory(String name) {
        EngineSettings settings = EngineSettings.defaults();
        return start(manager -> {
            manager.engine = Engine.open(new MemoryLog(settings.memoryLimitBytes()), manager.clock, settings);
            manager.showBeans("memory:" + name);
        });
    }

    Engine engine() {
        return requireNonNull(engine);
    }

    /** The listeners go first, so that no client hears of the shutdown as a refusal. */
    @Override
    public void close() {
        listeners.forEach(Network.Listener::close);
        if (beans != null) {
            beans.close();
        }
        if (engine != null) {
            engine.close();
        }
        dialers.forEach(Network.Dialer::close);
        srmpPeers.forEach(SrmpPeer::close);
        clock.close();
    }

    private static RunningManager start(Consumer<RunningManager> steps) {
        RunningManager manager = new RunningManager();
        try {
            steps.accept(manager);
            return manager;
        } catch (RuntimeException e) {
            manager.close();
            throw e;
        }
    }

    private Topology.Peer dial(String name, RemoteUrl url) {
        Network.Dialer dialer = Network.load().dialer(url);
        dialers.add(dialer);
        return new Topology.Peer(
                name, url.endpoints().stream().map(Endpoint::host).toList(), dialer::dial);
    }

    private void listen(ListenSettings settings) {
        listening(Network.load().listen(settings, engine().host()), settings, "on");
    }

    private void listen(SrmpListening settings) {
        listening(Network.load().listen(settings, engine().srmpPort()), settings.socket(), "for SRMP on");
    }

    private void listening(Network.TcpListener listener, ListenSettings settings, String how) {
        listeners.add(listener);
        Endpoint bound =
                new Endpoint(settings.address().host(), listener.address().getPort());
        LOG.log(
                Level.INFO,
                "Queue manager " + engine().host().identity().name() + " is listening " + how + " " + bound
                        + (settings.keyStore() == null ? "." : " with TLS."));
    }

    private SrmpPeer postTo(SrmpUrl url, @Nullable KeyFile keyStore) {
        SrmpPeer peer = Network.load().srmpPeer(url, keyStore);
        srmpPeers.add(peer);
        return peer;
    }

    /** Some file systems have no sockets, which is no reason to keep applications from their queues. */
    private void listenLocally(Path directory) {
        try {
            Optional<Network> network = Network.find();
            if (network.isPresent()) {
                listeners.add(network.get().listen(new LocalSocket(directory), engine().ownersHost()));
            }
        } catch (IOException | UnsupportedOperationException e) {
            LOG.log(
                    Level.WARNING,
                    "Cannot make a socket in " + directory + ", so commands cannot use it while this runs: " + e);
        }
    }

    private void showBeans(String location) {
        beans = new Beans(engine().connect(), location);
        engine().watchQueues(beans::queuesChanged);
    }
}
