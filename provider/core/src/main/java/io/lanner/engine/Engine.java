package io.lanner.engine;

import io.lanner.log.Log;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.SrmpPort;
import io.lanner.support.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A queue manager. Thread-safe. Its parts reach one another through it. */
public final class Engine implements AutoCloseable {
    final Log log;
    final Chute chute = new Chute(this);
    final Guard guard;
    final Ids ids;
    final Retention retention;
    final Memory memory;
    final Quotas quotas = new Quotas();
    final LastErrors lastErrors = new LastErrors();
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
    final Users users;
    final Guests guests;
    final Routes routes;
    final Forwarder forwarder;
    final Arrivals arrivals;
    final Posts posts;
    final ReturnAddresses returnAddresses;
    final Directory directory;
    final Clones clones;

    private final EngineSettings settings;
    private final UUID incarnation = UUID.randomUUID();

    /** A new one, until the log says otherwise. */
    UUID id = UUID.randomUUID();

    private Runnable queueWatcher = () -> {};

    private Engine(Log log, Clock clock, EngineSettings settings) {
        this.log = log;
        this.settings = settings;
        retention = settings.retention();
        guard = new Guard(clock, chute);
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
        users = new Users(this);
        guests = new Guests(this);
        routes = new Routes(this, settings.topology());
        forwarder = new Forwarder(this, settings.topology().forwards());
        arrivals = new Arrivals(this);
        posts = new Posts(this);
        returnAddresses = new ReturnAddresses(this);
        directory = new Directory(this, settings.topology().directory());
        clones = new Clones(this);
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

    /** Opens a port that has every right. */
    public ManagerSession connect() {
        return new Client(this, users.owner, null);
    }

    /** Opens a port with a user's rights. Until there are users, it has every right. */
    public ManagerSession connect(Credentials credentials) {
        return users.isEmpty() ? connect() : users.admit(credentials, user -> new Client(this, user, null));
    }

    /** Returns what a listener needs. */
    public Authenticator host() {
        return guests;
    }

    /** Returns what a listener needs that only the owner can reach: a client that names no user has every right. */
    public Authenticator ownersHost() {
        return new OwnersHost(guests);
    }

    /** Returns what a listener for SRMP needs. */
    public SrmpPort srmpPort() {
        return posts;
    }

    /** Sets who hears that a lasting queue has been created or deleted. It is called under the guard, and must not block. */
    public void watchQueues(Runnable watcher) {
        guard.run(() -> queueWatcher = watcher);
    }

    /** Fails pending and later calls, and closes the log. Work that is not committed or prepared is dropped. */
    @Override
    public void close() {
        guard.close(() -> {
            chute.shutAll();
            queues().forEach(queue -> queue.family().forEach(this::release));
            failed(Guard.closed());
            ids.giveBackUnused();
        });
        log.close();
    }

    void cameOrWent(Queue queue) {
        if (queue.stored) {
            queueWatcher.run();
        }
    }

    Identity identity() {
        return new Identity(settings.name(), id, incarnation, settings.maxMessageBytes());
    }

    /** Returns every queue that has no parent, those of subscriptions and the outgoing ones included. */
    List<Queue> queues() {
        List<Queue> queues = new ArrayList<>(catalog.all());
        queues.addAll(topics.queues());
        queues.addAll(forwarder.queues());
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
