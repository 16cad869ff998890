package io.lanner.net.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.net.dial.Connection;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operation;
import io.lanner.net.wire.Operations;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** A reconnecting session's readers. Any thread may call it, and its requests do the rest on the client's loop. */
final class RemoteReaders {
    private final SessionState session;
    private final Map<Long, RemoteReader> readers = new ConcurrentHashMap<>();

    /** Temporary queues that were lost while they had no reader to tell. The loop owns it. */
    private final Set<Address> lostUnread = new HashSet<>();

    private final AtomicLong lastId = new AtomicLong();

    RemoteReaders(SessionState session) {
        this.session = session;
    }

    CompletableFuture<Long> open(ReaderSpec spec) {
        return session.submit(new OpenRequest(new RemoteReader(lastId.incrementAndGet(), spec)));
    }

    CompletableFuture<Long> copy(long id, long jmsSession) {
        return with(id, source -> new OpenRequest(new RemoteReader(lastId.incrementAndGet(), source, jmsSession)));
    }

    CompletableFuture<Boolean> claim(long id, Claim claim) {
        RemoteReader known = readers.get(id);
        if (known != null && (known.holds() || session.prefetch.has(known))) {
            return completedFuture(true);
        }
        boolean asConsumer = !claim.peek() && claim.position() == Claim.Position.HEAD;
        int window = known != null && asConsumer ? session.prefetch.window(known) : 0;
        return window == 0
                ? with(id, reader -> new ClaimRequest.Single(session, reader, claim))
                : with(id, reader -> new ClaimRequest.Prefetching(session, reader, claim, window))
                        .thenApply(Optional::isPresent);
    }

    CompletableFuture<Void> stopWaiting(long id) {
        return with(id, reader -> new EndClaimRequest(reader, Operations.STOP_WAITING));
    }

    CompletableFuture<Void> release(long id) {
        return releasing(id, reader -> new EndClaimRequest(reader, Operations.RELEASE));
    }

    CompletableFuture<Void> close(long id) {
        return releasing(id, reader -> new EndClaimRequest(reader, Operations.CLOSE_READER));
    }

    CompletableFuture<Optional<Received>> inspect(long id) {
        RemoteReader known = readers.get(id);
        Received prefetched = known == null ? null : session.prefetch.inspect(known);
        return prefetched != null
                ? completedFuture(Optional.of(prefetched))
                : with(id, reader -> new FetchRequest(session, reader, null));
    }

    CompletableFuture<Optional<Received>> deliver(long id, Scope scope) {
        RemoteReader known = readers.get(id);
        if (known != null && !known.lastAcknowledgment().isDone()) {
            // A client that is killed must repeat no more than its last message and what was on the wire.
            return known.lastAcknowledgment().thenCompose(written -> deliver(id, scope));
        }
        Received prefetched = known == null ? null : session.prefetch.deliver(known, scope);
        return prefetched != null
                ? completedFuture(Optional.of(prefetched))
                : releasing(id, reader -> new FetchRequest(session, reader, scope));
    }

    /** Returns what the manager calls a reader now. Only the loop may ask. */
    long remoteId(long id) {
        RemoteReader reader = readers.get(id);
        if (reader == null) {
            throw Failures.closed("consumer");
        }
        return reader.remoteId();
    }

    boolean reads(Address source) {
        return readers.values().stream().anyMatch(reader -> reader.spec.source().equals(source));
    }

    /** Has each reader of a temporary destination or a non-durable subscription fail once. */
    void lostTheirMessages(Set<Address> temporaries) {
        lostUnread.clear();
        temporaries.stream().filter(address -> !address.isTopic()).forEach(lostUnread::add);
        for (RemoteReader reader : readers.values()) {
            if (reader.readsItsOwn()) {
                reader.markMessagesLost();
                lostUnread.remove(reader.spec.source());
            }
        }
    }

    void lose() {
        readers.values().forEach(RemoteReader::lose);
    }

    /**
     * Opens them all again on a new connection, each copy after its original. One that cannot be opened fails from then
     * on.
     */
    CompletableFuture<Void> restore(Connection connection) {
        Map<RemoteReader, CompletableFuture<Void>> restored = new HashMap<>();
        for (RemoteReader reader : new TreeMap<>(readers).values()) {
            CompletableFuture<Void> original = restored.getOrDefault(reader.original, completedFuture(null));
            restored.put(
                    reader,
                    original.thenCompose(nothing -> session.call(connection, reader.opening()))
                            .thenAccept(reader::opened)
                            .exceptionally(failure -> {
                                reader.fail(SessionState.notRestored("A consumer or cursor", failure));
                                return null;
                            }));
        }
        return CompletableFuture.allOf(restored.values().toArray(CompletableFuture<?>[]::new));
    }

    private <R> CompletableFuture<R> releasing(long id, Function<RemoteReader, ClientRequest<R>> request) {
        // As one step, or the consumer could find its batch gone and claim before the manager hears why.
        synchronized (session.prefetch) {
            return with(id, reader -> {
                session.prefetch.drop(reader);
                return request.apply(reader);
            });
        }
    }

    private <R> CompletableFuture<R> with(long id, Function<RemoteReader, ClientRequest<R>> request) {
        RemoteReader reader = readers.get(id);
        return reader == null ? failedFuture(Failures.closed("consumer")) : session.submit(request.apply(reader));
    }

    private final class OpenRequest extends ClientRequest<Long> {
        private final RemoteReader reader;

        OpenRequest(RemoteReader reader) {
            super(RemoteReaders.this.session);
            this.reader = reader;
        }

        @Override
        Call<Long> prepare(Connection connection) {
            return reader.opening();
        }

        /**
         * Each read of the MSMQ-style API makes a copy, and must get as far as its claim to wait for its own timeout.
         */
        @Override
        boolean endsWithoutConnection(ReconnectingClient.State state) {
            if (super.endsWithoutConnection(state) || reader.original == null) {
                return false;
            }
            add();
            return true;
        }

        @Override
        public void answered(Long remoteId) {
            reader.opened(remoteId);
            add();
        }

        private void add() {
            if (lostUnread.remove(reader.spec.source())) {
                reader.markMessagesLost();
            }
            readers.put(reader.id, reader);
            if (!result.complete(reader.id)) {
                // It was cancelled, so no one else would close it.
                var unused = close(reader.id);
            }
        }
    }

    /** Ends a reader's claim, and perhaps more. */
    private final class EndClaimRequest extends ReleaseRequest {
        private final RemoteReader reader;
        private final Operation.Of1<Long, Void> operation;
        private boolean noted;

        EndClaimRequest(RemoteReader reader, Operation.Of1<Long, Void> operation) {
            super(RemoteReaders.this.session);
            this.reader = reader;
            this.operation = operation;
        }

        @Override
        void transmit(Connection connection) {
            if (reader.isOpen() && session.isUsable()) {
                super.transmit(connection);
            } else {
                giveUp(Failures.closed("consumer"));
            }
        }

        @Override
        Call<Void> prepare(Connection connection) {
            Call<Void> call = operation.with(reader.remoteId());
            note();
            return call;
        }

        @Override
        public void answered(Void nothing) {
            if (operation.equals(Operations.CLOSE_READER)) {
                session.unconfirmed.movedOn(reader.id);
            }
            result.complete(null);
        }

        @Override
        void withoutConnection() {
            note();
        }

        /** It may be held for long, and its caller's claim must not wait for that. */
        @Override
        void beingHeld() {
            endClaim();
        }

        /** Does this end's part once: any claim that the reader has afterwards is a later one. */
        private void endClaim() {
            if (!noted && operation.equals(Operations.STOP_WAITING)) {
                reader.timeOutClaim();
            } else if (!noted) {
                reader.endClaim();
            }
            noted = true;
        }

        private void note() {
            endClaim();
            if (operation.equals(Operations.CLOSE_READER)) {
                readers.remove(reader.id);
                reader.fail(Failures.closed("consumer"));
            }
        }
    }
}
