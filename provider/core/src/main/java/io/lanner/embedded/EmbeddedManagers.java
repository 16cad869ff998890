package io.lanner.embedded;

import io.lanner.engine.Engine;
import io.lanner.engine.EngineSettings;
import io.lanner.spi.Manager;
import io.lanner.spi.Port;
import io.lanner.store.JournalStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The queue managers that run in this JVM: one for each directory, shared by everyone who names it. */
public final class EmbeddedManagers {
    /** Guarded by itself. Starting and stopping hold it, so a directory is never opened while it is being closed. */
    private static final Map<Path, Running> RUNNING = new HashMap<>();

    private EmbeddedManagers() {}

    /** Starts the directory's manager, creating the directory if it is missing, or shares the one that runs. */
    public static Manager open(Path directory) {
        synchronized (RUNNING) {
            Running running = RUNNING.get(identify(directory));
            if (running == null) {
                running = start(directory.toAbsolutePath());
                RUNNING.put(running.key, running);
            }
            running.holds++;
            return new Hold(running);
        }
    }

    private static Running start(Path directory) {
        EngineSettings settings = SettingsFile.read(directory);
        JournalStore store = JournalStore.open(directory.resolve("store"), JournalStore.DEFAULT_SEGMENT_BYTES);
        SystemClock clock = new SystemClock();
        try {
            return new Running(identify(directory), Engine.open(store, clock, settings), clock);
        } catch (RuntimeException e) {
            clock.close();
            throw e;
        }
    }

    /** Returns the same path however a directory is reached. One that cannot be resolved has no manager running. */
    private static Path identify(Path directory) {
        try {
            return directory.toRealPath();
        } catch (IOException e) {
            return directory.toAbsolutePath().normalize();
        }
    }

    private static final class Running {
        final Path key;
        final Engine engine;
        final SystemClock clock;
        int holds;

        Running(Path key, Engine engine, SystemClock clock) {
            this.key = key;
            this.engine = engine;
            this.clock = clock;
        }
    }

    private static final class Hold implements Manager {
        private final Running running;
        private boolean closed;

        Hold(Running running) {
            this.running = running;
        }

        @Override
        public Port connect() {
            return running.engine.connect();
        }

        @Override
        public void close() {
            synchronized (RUNNING) {
                if (closed) {
                    return;
                }
                closed = true;
                running.holds--;
                if (running.holds == 0) {
                    RUNNING.remove(running.key);
                    running.engine.close();
                    running.clock.close();
                }
            }
        }
    }
}
