package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.selector.Selector;
import io.lanner.spi.session.ReaderSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One client's open readers, by the ids that it knows them by. */
final class ClientReaders {
    /** One of a client's sessions, as message groups know it. */
    private record Session(Client client, long number) {}

    private final Engine engine;
    private final Client client;
    private final Map<Long, Reader> readers = new HashMap<>();
    private long lastId;

    ClientReaders(Engine engine, Client client) {
        this.engine = engine;
        this.client = client;
    }

    Reader get(long id) {
        Reader reader = readers.get(id);
        if (reader == null) {
            throw new MessageQueueException(ErrorCode.MQ_ERROR_INVALID_HANDLE, "The consumer is closed.");
        }
        return reader;
    }

    ReadAhead aheadOf(long id) {
        Reader reader = get(id);
        if (reader.ahead == null) {
            reader.ahead = new ReadAhead(engine, reader);
        }
        return reader.ahead;
    }

    CompletableFuture<Long> open(ReaderSpec spec, Selector selector) {
        client.rights.checkOpen(spec);
        Session session = new Session(client, spec.session());
        if (!spec.source().isTopic()) {
            return completedFuture(add(new Reader(queueOf(spec), spec, selector, session)));
        }
        Change change = new Change();
        List<Queue> replaced = new ArrayList<>();
        Queue subscription = engine.topics.subscribe(spec, selector, client, change, replaced);
        // The subscription has applied the selector by the time that a message is in its queue.
        long id = add(new Reader(subscription, spec, Selector.parse(""), session));
        return engine.topics.write(change, replaced).thenApply(stored -> id);
    }

    long copy(long id, long session) {
        return add(get(id).copy(new Session(client, session)));
    }

    void close(long id) {
        close(get(id));
        readers.remove(id);
    }

    void stopWaiting() {
        readers.values().forEach(engine.dispatcher::stopWaiting);
    }

    /** @param abruptly whether the client is gone without saying which of the messages that it read ahead it has seen */
    void closeAll(boolean abruptly) {
        // Every wait ends first, so that nothing that comes back goes to one of these readers.
        stopWaiting();
        for (Reader reader : readers.values()) {
            if (reader.ahead != null) {
                reader.ahead.giveBack(abruptly);
            }
            close(reader);
        }
        readers.clear();
    }

    private Queue queueOf(ReaderSpec spec) {
        if (spec.access() == Access.ADMIN) {
            return engine.forwarder.get(engine.catalog.remote(spec.source())).queue;
        }
        Queue queue = engine.catalog.getForRead(spec.source(), client);
        if (spec.access() == Access.MOVE && queue.isReadOnly()) {
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_ACCESS_MODE.because(
                    "No message can be moved to " + queue.address + ".");
        }
        return queue;
    }

    private long add(Reader reader) {
        lastId++;
        readers.put(lastId, reader);
        return lastId;
    }

    private void close(Reader reader) {
        engine.dispatcher.release(reader);
        engine.dispatcher.endTurn(reader);
        reader.close();
        if (reader.filter.receivers == 0 && reader.queue.groups.abandon(reader.filter)) {
            engine.dispatcher.dispatch(reader.queue);
        }
        engine.topics.readerClosed(reader.queue);
    }
}
