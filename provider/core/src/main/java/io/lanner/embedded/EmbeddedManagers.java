package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.Manager;
import io.lanner.spi.session.ManagerSession;
import java.io.ObjectInputFilter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The queue managers that run in this JVM: one for each directory, shared by everyone who names it. */
public final class EmbeddedManagers {
    /** What a queue manager is started for, which decides how it uses the network. */
    public enum Role {
        /** It forwards, and listens if its settings say where. */
        EMBEDDED,
        /** It forwards, and always listens. */
        SERVER,
        /** It runs for one command, and does neither. */
        COMMAND
    }

    /**
     * A manager runs for as long as it is held. Guarded by itself. Starting and stopping hold it, so a directory is never opened
     * while it is being closed.
     */
    private static final Set<Hold> HOLDS = new HashSet<>();

    private EmbeddedManagers() {}

    /** Starts the directory's manager, creating the directory if it is missing, or shares the one that runs. */
    public static Manager open(Path directory, Role role) {
        return hold(() -> DataDirectory.identify(directory), () -> RunningManager.onDisk(directory, role, List.of()));
    }

    /** Starts a manager that has no disk, or shares the one that runs under this name. */
    public static Manager openInMemory(String name) {
        return hold(() -> name, () -> RunningManager.inMemory(name, List.of()));
    }

    /** Starts a directory's manager with settings that prevail over its own, and refuses if it is running. */
    public static Manager start(Path directory, List<Map<String, String>> settings) {
        return holdNew(
                () -> DataDirectory.identify(directory),
                () -> RunningManager.onDisk(directory, Role.EMBEDDED, settings));
    }

    /** Starts a manager that has no disk, and refuses if one runs under this name. */
    public static Manager startInMemory(String name, List<Map<String, String>> settings) {
        return holdNew(() -> name, () -> RunningManager.inMemory(name, settings));
    }

    private static Manager holdNew(Supplier<Object> key, Supplier<RunningManager> starter) {
        synchronized (HOLDS) {
            if (running(key.get()).isPresent()) {
                throw ErrorCode.MQ_ERROR_SHARING_VIOLATION.because(
                        "The queue manager '" + key.get()
                                + "' is running already, so these settings cannot apply. Start it before any factory connects to it.");
            }
            return hold(key, starter);
        }
    }

    private static Manager hold(Supplier<Object> key, Supplier<RunningManager> starter) {
        synchronized (HOLDS) {
            RunningManager manager = running(key.get()).orElseGet(starter);
            // Asked for again, as a directory that has just been created can now be resolved.
            Hold hold = new Hold(key.get(), manager);
            HOLDS.add(hold);
            return hold;
        }
    }

    private static Optional<RunningManager> running(Object key) {
        return HOLDS.stream().filter(hold -> hold.key.equals(key)).findAny().map(hold -> hold.manager);
    }

    private static final class Hold implements Manager {
        /** The directory, or the name if it is in memory. */
        private final Object key;

        private final RunningManager manager;

        Hold(Object key, RunningManager manager) {
            this.key = key;
            this.manager = manager;
        }

        @Override
        public ManagerSession connect(@Nullable Credentials credentials) {
            return credentials == null
                    ? manager.engine().connect()
                    : manager.engine().connect(credentials);
        }

        @Override
        public Optional<ObjectInputFilter> trustedClasses() {
            return manager.trustedClasses();
        }

        @Override
        public void close() {
            synchronized (HOLDS) {
                if (HOLDS.remove(this) && HOLDS.stream().noneMatch(other -> other.manager.equals(manager))) {
                    manager.close();
                }
            }
        }
    }
}
