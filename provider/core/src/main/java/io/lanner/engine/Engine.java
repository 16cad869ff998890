package io.lanner.engine;

import io.lanner.spi.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A queue manager. Thread-safe. Its parts reach one another through it. */
public final class Engine implements AutoCloseable {
    final Log log;
    final Guard guard;
    final Ids ids;
    final Memory memory;
    final Quotas quotas = new Quotas();
    final Storage storage;
    final Dispatcher dispatcher;
    final Timetable timetable;
    final Ledger ledger;
    final Sender sender;
    final Notices notices;
    final Discards discards;
    final Catalog catalog;
    final Topics topics;
    final Administration administration;
    final Branches branches;
    final Clients clients;

    /** A new one, until the log says otherwise. */
    UUID id = UUID.randomUUID();

    private Engine(Log log, Clock clock, EngineSettings settings) {
        this.log = log;
        guard = new Guard(clock);
        ids = new Ids(log);
        memory = new Memory(settings);
        storage = new Storage(guard, log, ids, memory);
        dispatcher = new Dispatcher(this);
        timetable = new Timetable(this);
        ledger = new Ledger(this);
        sender = new Sender(this);
        notices = new Notices(this);
        discards = new Discards(this);
        catalog = new Catalog(this, settings.name());
        topics = new Topics(this);
        administration = new Administration(this);
        branches = new Branches(guard, ids, storage, ledger);
        clients = new Clients(guard);
    }

    /** Rebuilds a queue manager from its log, which it then owns. A failure closes the log. */
    public static Engine open(Log log, Clock clock, EngineSettings settings) {
        try {
            Engine engine = new Engine(log, clock, settings);
            new Loader(engine).load(settings);
            log.onFailure(failure -> engine.guard.run(() -> engine.failed(failure)));
            return engine;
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
            queues().forEach(queue -> queue.family().forEach(this::release));
            failed(Guard.closed());
            ids.giveBackUnused();
        });
        log.close();
    }

    /** Returns every queue that has no parent, those of subscriptions included. */
    List<Queue> queues() {
        List<Queue> queues = new ArrayList<>(catalog.all());
        queues.addAll(topics.queues());
        return queues;
    }

    /** Lets go of the backlog too, since an application may keep a closed connection, and through it this engine. */
    private void release(Queue queue) {
        dispatcher.failWaiters(queue, Guard.closed());
        queue.backlog.clear();
    }

    private void failed(Throwable cause) {
        clients.failed(cause);
        guard.breakPromises(cause);
    }
}
