package io.lanner.engine;

import io.lanner.spi.Address;
import io.lanner.spi.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A queue manager. Thread-safe. */
public final class Engine implements AutoCloseable {
    final Log log;
    final Guard guard;
    final Ids ids;
    final Memory memory;
    final Storage storage;
    final Discards discards;
    final Dispatcher dispatcher;
    final Catalog catalog;
    final Topics topics;
    final Ledger ledger;
    final Branches branches;
    final Clients clients;
    final UUID id;

    private Engine(Log log, Clock clock, EngineSettings settings) {
        this.log = log;
        guard = new Guard(clock);
        ids = new Ids(log);
        memory = new Memory(settings);
        storage = new Storage(guard, log, ids, memory);
        discards = new Discards(guard, storage);
        dispatcher = new Dispatcher(guard, storage, discards);
        catalog = new Catalog(log, ids, discards);
        topics = new Topics(ids, storage, discards);
        ledger = new Ledger(guard, memory, storage, dispatcher, catalog);
        branches = new Branches(guard, ids, storage, ledger);
        clients = new Clients(guard);
        id = new Loader(this).load(settings);
        log.onFailure(failure -> guard.run(() -> clients.failed(failure)));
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
            queues().forEach(queue -> dispatcher.failWaiters(queue, Guard.closed()));
            clients.failed(Guard.closed());
            ids.giveBackUnused();
        });
        log.close();
    }

    CompletableFuture<Void> declare(Address address, Map<String, String> properties) {
        return address.isTopic() ? topics.declare(address, properties) : catalog.declare(address, properties);
    }

    /** Returns every queue, those of subscriptions included. */
    List<Queue> queues() {
        List<Queue> queues = new ArrayList<>(catalog.all());
        queues.addAll(topics.queues());
        return queues;
    }
}
