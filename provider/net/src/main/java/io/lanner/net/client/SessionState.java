package io.lanner.net.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.dial.Reply;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.message.Address;
import io.lanner.support.Causes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a reconnecting session has at its manager, kept so that it can be put back on a new connection. Its client's
 * loop owns it. Any thread may submit requests, watch and close, and its monitor guards the last two.
 */
final class SessionState {
    final ReconnectingClient client;
    final long id;
    final RemoteReaders readers = new RemoteReaders(this);
    final RemoteWork work = new RemoteWork(this);
    final RemoteSends sends = new RemoteSends(this);
    final PrefetchBuffer prefetch = new PrefetchBuffer(this);

    private final Set<Address> temporaries = new HashSet<>();
    private @Nullable Call<Void> identification;

    /** Why it cannot be used on this connection. */
    private @Nullable MessageQueueException failure;

    /** Whether a call on this connection has named it, which is what opens it there. */
    private boolean known;

    private boolean closed;
    private @Nullable CompletableFuture<Void> closing;
    private @Nullable CompletableFuture<Void> watcher;

    SessionState(ReconnectingClient client, long id) {
        this.client = client;
        this.id = id;
    }

    static MessageQueueException notRestored(String what, Throwable failure) {
        Throwable cause = Causes.of(failure);
        String message = what + " could not be restored after the connection was lost. " + Failures.describe(cause);
        if (cause instanceof DeniedException) {
            return new DeniedException(message);
        }
        ErrorCode code = cause instanceof MessageQueueException refusal
                ? refusal.errorCode()
                : ErrorCode.MQ_ERROR_INVALID_HANDLE;
        return new MessageQueueException(code, message, cause);
    }

    <R> CompletableFuture<R> submit(ClientRequest<R> request) {
        prefetch.report();
        return client.submit(request);
    }

    CompletableFuture<Void> identify(String clientId, boolean exclusive) {
        Call<Void> call = Operations.IDENTIFY.with(clientId, exclusive);
        return submit(new RestorableRequest(call, () -> identification = call));
    }

    CompletableFuture<Void> createTemporary(Address destination) {
        return submit(new RestorableRequest(
                Operations.CREATE_TEMPORARY.with(destination), () -> temporaries.add(destination)));
    }

    CompletableFuture<Void> deleteTemporary(Address destination) {
        return submit(new TemporaryDeletion(destination));
    }

    synchronized CompletableFuture<Void> watch() {
        if (closing != null) {
            return failedFuture(Failures.closed("connection"));
        }
        if (watcher == null) {
            watcher = new CompletableFuture<>();
        }
        return watcher;
    }

    synchronized CompletableFuture<Void> close() {
        if (closing == null) {
            watcher = null;
            sends.credit.revoke();
            closing = submit(new CloseRequest());
        }
        return closing;
    }

    /** Submits a request and returns true, unless the session is closing. */
    synchronized boolean submitIfOpen(ClientRequest<?> request) {
        if (closing == null) {
            var unused = submit(request);
        }
        return closing == null;
    }

    <R> void call(Connection connection, Call<R> call, Reply<R> reply) {
        known = true;
        connection.call(id, call, reply);
    }

    <R> CompletableFuture<R> call(Connection connection, Call<R> call) {
        known = true;
        return connection.call(id, call);
    }

    boolean isUsable() {
        return !closed && failure == null;
    }

    void checkOpen() {
        if (closed) {
            throw Failures.closed("connection");
        }
    }

    void checkUsable() {
        checkOpen();
        if (failure != null) {
            throw failure;
        }
    }

    void lose() {
        known = false;
        readers.lose();
        work.lose();
        prefetch.lose();
        sends.credit.revoke();
    }

    /** Fails the future that {@link #watch} has given out. The next caller gets a new one. */
    void failWatcher(MessageQueueException cause) {
        CompletableFuture<Void> told;
        synchronized (this) {
            told = watcher;
            watcher = null;
        }
        if (told != null) {
            told.completeExceptionally(cause);
        }
    }

    /** Puts everything back. The result never fails: what could not be restored fails when it is used. */
    CompletableFuture<Void> restore(Connection connection) {
        failure = null;
        List<CompletableFuture<Void>> steps = new ArrayList<>();
        if (identification != null) {
            steps.add(call(connection, identification));
        }
        temporaries.forEach(address -> steps.add(call(connection, Operations.CREATE_TEMPORARY.with(address))));
        // Without its client id, a reader would open another client's subscription.
        return CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new))
                .thenCompose(nothing -> readers.restore(connection))
                .exceptionally(cause -> {
                    if (!(Causes.of(cause) instanceof UnreachableException)) {
                        MessageQueueException broken = notRestored("The client id or a temporary destination", cause);
                        failure = broken;
                        failWatcher(broken);
                    }
                    return null;
                });
    }

    /** A call whose effect ends with the connection, and is noted so that it can be made again. */
    private class RestorableRequest extends ClientRequest<Void> {
        private final Call<Void> call;
        private final Runnable note;

        RestorableRequest(Call<Void> call, Runnable note) {
            super(SessionState.this);
            this.call = call;
            this.note = note;
        }

        @Override
        Call<Void> prepare(Connection connection) {
            return call;
        }

        @Override
        public void answered(Void nothing) {
            note.run();
            result.complete(null);
        }
    }

    private final class TemporaryDeletion extends RestorableRequest {
        private final Address destination;

        TemporaryDeletion(Address destination) {
            super(Operations.DELETE_TEMPORARY.with(destination), () -> temporaries.remove(destination));
            this.destination = destination;
        }

        /** It went with the connection. */
        @Override
        boolean endsWithoutConnection(ReconnectingClient.State state) {
            return temporaries.remove(destination) ? result.complete(null) : super.endsWithoutConnection(state);
        }
    }

    private final class CloseRequest extends ReleaseRequest {
        CloseRequest() {
            super(SessionState.this);
        }

        @Override
        void transmit(Connection connection) {
            client.requestIds.settle(connection);
            forget();
            if (known) {
                connection.call(id, prepare(connection), this);
            } else {
                result.complete(null);
            }
        }

        @Override
        Call<Void> prepare(Connection connection) {
            return Operations.CLOSE.with();
        }

        @Override
        void withoutConnection() {
            forget();
            for (ClientRequest<?> held : client.held.take(request -> request.session.equals(session))) {
                held.giveUp(Failures.closed("connection"));
            }
        }

        private void forget() {
            closed = true;
            readers.lose();
            client.forget(session);
        }
    }
}
