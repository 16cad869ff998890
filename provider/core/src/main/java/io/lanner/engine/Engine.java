package io.lanner.engine;

import io.lanner.spi.Port;
import java.util.UUID;

/** A queue manager. Thread-safe. */
public final class Engine implements AutoCloseable {
    final Guard guard;
    final Catalog catalog;
    final Dispatcher dispatcher;
    final Ledger ledger;
    final Branches branches;
    final Storage storage;
    final UUID id;

    private final Log log;
    private final Ids ids;

    private Engine(Log log, Clock clock, EngineSettings settings) {
        this.log = log;
        guard = new Guard(clock);
        ids = new Ids(log);
        storage = new Storage(log, ids, settings);
        dispatcher = new Dispatcher(guard, storage);
        catalog = new Catalog(log, ids, dispatcher);
        ledger = new Ledger(guard, storage, dispatcher, catalog);
        branches = new Branches(guard, ids, storage, ledger);
        id = new Loader(log, ids, guard, catalog, dispatcher, ledger, branches).load(settings);
    }

    /** Rebuilds a queue manager from its log, which it then owns. A failure closes the log. */
    public static Engine open(Log log, Clock clock, EngineSettings settings) {
        try {
            return new Engine(log, clock, settings);
        } catch (Throwable e) {
            log.close();
            throw e;
        }
    }

    public Port connect() {
        return new Client(this);
    }

    /** Fails pending and later calls, and closes the log. Work that is not committed or prepared is dropped. */
    @Override
    public void close() {
        guard.close(() -> {
            catalog.all().forEach(queue -> dispatcher.failWaiters(queue, Guard.closed()));
            ids.giveBackUnused();
        });
        log.close();
    }
}
