package io.lanner.embedded;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.config.RemoteUrl;
import io.lanner.engine.Engine;
import io.lanner.engine.EngineSettings;
import io.lanner.engine.Topology;
import io.lanner.jmx.Beans;
import io.lanner.log.Log;
import io.lanner.log.MemoryLog;
import io.lanner.protocol.Network;
import io.lanner.protocol.SrmpUrl;
import io.lanner.spi.transfer.SrmpPeer;
import io.lanner.store.JournalStore;
import java.io.ObjectInputFilter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One queue manager in this JVM: its engine, and the clock, listeners, dialers and beans that it owns. */
final class RunningManager implements AutoCloseable {
    private final SystemClock clock = new SystemClock();
    private final List<Network.Dialer> dialers = new ArrayList<>();
    private final List<SrmpPeer> srmpPeers = new ArrayList<>();
    private Optional<ObjectInputFilter> trustedClasses = Optional.empty();
    private @Nullable Engine engine;
    private @Nullable Listeners listeners;
    private @Nullable Beans beans;

    private RunningManager() {}

    static RunningManager onDisk(Path directory, EmbeddedManagers.Role role) {
        Settings settings = Settings.read(directory);
        boolean isCommand = role == EmbeddedManagers.Role.COMMAND;
        checkStandsAlone(settings, isCommand);
        return start(manager -> {
            manager.trustedClasses = settings.trustedClasses();
            EngineSettings wanted = manager.reachOthers(settings, settings.managerName(), !isCommand);
            Log store = JournalStore.open(DataDirectory.storeIn(directory), JournalStore.DEFAULT_SEGMENT_BYTES);
            manager.engine = settings.open(() -> Engine.open(store, manager.clock, wanted));
            if (!isCommand) {
                Optional<Endpoint> fallback = role == EmbeddedManagers.Role.SERVER
                        ? Optional.of(ListenSettings.DEFAULT_ADDRESS)
                        : Optional.empty();
                manager.listeners = Listeners.open(settings, fallback, manager::engine);
                manager.showBeans(DataDirectory.identify(directory).toString());
            }
        });
    }

    /** Starts one that has no listeners of its own. */
    static RunningManager on(Log log, Settings settings, String name) {
        return start(manager -> {
            manager.engine =
                    settings.open(() -> Engine.open(log, manager.clock, manager.reachOthers(settings, name, true)));
            manager.showBeans(DataDirectory.identify(settings.directory).toString());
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

    Optional<ObjectInputFilter> trustedClasses() {
        return trustedClasses;
    }

    /** The listeners go first, so that no client hears of the shutdown as a refusal. */
    @Override
    public void close() {
        if (listeners != null) {
            listeners.close();
        }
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

    /** A change that only one member's store has would come and go with failovers. */
    private static void checkStandsAlone(Settings settings, boolean isCommand) {
        if (DataDirectory.isMember(settings.directory)) {
            throw ErrorCode.MQ_ERROR_SHARING_VIOLATION.because(settings.directory
                    + " is a cluster's member, which only 'lanner.jar serve' runs, with the setting cluster. Use the"
                    + " cluster's URL, or make it a single queue manager with 'lanner.jar cluster detach'.");
        }
        if (settings.cluster.isSet() && !isCommand) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(settings.directory
                    + " has the setting cluster, and only 'lanner.jar serve' runs a member. Use the cluster's URL.");
        }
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

    /** Returns the engine's settings, with a way to each peer. */
    private EngineSettings reachOthers(Settings settings, String name, boolean forwards) {
        List<Topology.Peer> peers = new ArrayList<>();
        settings.peers.forEach((peer, url) -> peers.add(dial(peer, url)));
        return settings.forEngine(
                name, peers, settings.srmp.topology(url -> postTo(url, settings.keyStore())), forwards);
    }

    private Topology.Peer dial(String name, RemoteUrl url) {
        Network.Dialer dialer = Network.load().dialer(url);
        dialers.add(dialer);
        return new Topology.Peer(
                name, url.endpoints().stream().map(Endpoint::host).toList(), dialer::dial);
    }

    private SrmpPeer postTo(SrmpUrl url, @Nullable KeyFile keyStore) {
        SrmpPeer peer = Network.load().srmpPeer(url, keyStore);
        srmpPeers.add(peer);
        return peer;
    }

    private void showBeans(String location) {
        beans = new Beans(engine().connect(), location);
        engine().watchQueues(beans::queuesChanged);
    }
}
