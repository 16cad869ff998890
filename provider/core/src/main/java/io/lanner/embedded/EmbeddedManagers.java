package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.engine.Engine;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.Manager;
import io.lanner.spi.session.ManagerSession;
import java.io.ObjectInputFilter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
     * By directory, or by name if in memory. Guarded by itself. Starting and stopping hold it, so a directory is never opened
     * while it is being closed.
     */
    private static final Map<Object, Shared> RUNNING = new HashMap<>();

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
        synchronized (RUNNING) {
            if (RUNNING.containsKey(key.get())) {
                throw ErrorCode.MQ_ERROR_SHARING_VIOLATION.because(
                        "The queue manager '" + key.get()
                                + "' is running already, so these settings cannot apply. Start it before any factory connects to it.");
            }
            return hold(key, starter);
        }
    }

    private static Manager hold(Supplier<Object> key, Supplier<RunningManager> starter) {
        synchronized (RUNNING) {
            Shared shared = RUNNING.get(key.get());
            if (shared == null) {
                RunningManager manager = starter.get();
                // Asked for again, as a directory that has just been created can now be resolved.
                shared = new Shared(key.get(), manager);
                RUNNING.put(shared.key, shared);
            }
            shared.holds++;
            return new Hold(shared);
        }
    }

    private static final class Shared {
        final Object key;
        final RunningManager manager;
        int holds;

        Shared(Object key, RunningManager manager) {
            this.key = key;
            this.manager = manager;
        }
    }

    private static final class Hold implements Manager {
        private final Shared shared;
        private boolean closed;

        Hold(Shared shared) {
            this.shared = shared;
        }

        @Override
        public ManagerSession connect(@Nullable Credentials credentials) {
            Engine engine = shared.manager.engine();
            return credentials == null ? engine.connect() : engine.connect(credentials);
        }

        @Override
        public Optional<ObjectInputFilter> trustedClasses() {
            return shared.manager.trustedClasses();
        }

        @Override
        public void close() {
            synchronized (RUNNING) {
                if (closed) {
                    return;
                }
                closed = true;
                shared.holds--;
                if (shared.holds == 0) {
                    RUNNING.remove(shared.key);
                    shared.manager.close();
                }
            }
        }
    }
}
