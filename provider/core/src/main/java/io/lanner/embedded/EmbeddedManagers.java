package io.lanner.embedded;

import io.lanner.engine.Clock;
import io.lanner.engine.Engine;
import io.lanner.engine.EngineSettings;
import io.lanner.spi.Manager;
import io.lanner.spi.Port;
import io.lanner.store.JournalStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The queue managers that run in this JVM: one for each directory, shared by everyone who names it. */
public final class EmbeddedManagers {
    /**
     * By directory, or by name if in memory. Guarded by itself. Starting and stopping hold it, so a directory is never
     * opened while it is being closed.
     */
    private static final Map<Object, Running> RUNNING = new HashMap<>();

    private EmbeddedManagers() {}

    /** Starts the directory's manager, creating the directory if it is missing, or shares the one that runs. */
    public static Manager open(Path directory) {
        return hold(() -> identify(directory), clock -> {
            EngineSettings settings = SettingsFile.read(directory.toAbsolutePath());
            return Engine.open(
                    JournalStore.open(storeIn(directory), JournalStore.DEFAULT_SEGMENT_BYTES), clock, settings);
        });
    }

    /** Starts a manager that has no disk, or shares the one that runs under this name. */
    public static Manager openInMemory(String name) {
        EngineSettings settings = EngineSettings.defaults();
        return hold(() -> name, clock -> Engine.open(new MemoryLog(settings.memoryLimitBytes()), clock, settings));
    }

    static Path storeIn(Path directory) {
        return directory.toAbsolutePath().resolve("store");
    }

    private static Manager hold(Supplier<Object> key, Function<Clock, Engine> starter) {
        synchronized (RUNNING) {
            Running running = RUNNING.get(key.get());
            if (running == null) {
                SystemClock clock = new SystemClock();
                try {
                    Engine engine = starter.apply(clock);
                    // Asked for again, as a directory that has just been created can now be resolved.
                    running = new Running(key.get(), engine, clock);
                } catch (RuntimeException e) {
                    clock.close();
                    throw e;
                }
                RUNNING.put(running.key, running);
            }
            running.holds++;
            return new Hold(running);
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
        final Object key;
        final Engine engine;
        final SystemClock clock;
        int holds;

        Running(Object key, Engine engine, SystemClock clock) {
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
