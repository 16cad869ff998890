package io.lanner.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.MessageQueueException;
import io.lanner.config.RemoteUrl;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.Credentials;
import io.lanner.support.Backoff;
import io.netty.channel.EventLoop;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One user's way to a remote manager: a connection that its ports share, made again whenever it is lost. It has one
 * event loop, which owns all that the link and its ports keep, and which ends with it.
 */
final class Link {
    /** What a request can expect. */
    enum State {
        /** The first attempt is under way. */
        STARTING,
        AWAY,
        /** It is connected, and is putting back what the ports had. */
        RESTORING,
        SERVING,
        ENDED
    }

    private static final Logger LOG = System.getLogger(Link.class.getName());

    /** How long a connection without ports is kept, for callers that open a port for each message. */
    private static final long LINGER_MS = 5000;

    private static final long FIRST_RETRY_MS = 20;
    private static final long MAX_RETRY_MS = 2000;

    /** Each wrong password costs the manager a hash. */
    private static final long RETRY_AFTER_REFUSAL_MS = 10_000;

    final Tickets tickets = new Tickets();
    final LostBranches lostBranches = new LostBranches();
    final SendWindow window = new SendWindow();
    final HeldRequests held;

    private final RemoteManager manager;
    private final RemoteUrl url;
    private final @Nullable Credentials credentials;
    private final UUID client = UUID.randomUUID();
    private final EventLoops loops = new EventLoops("client", 1);
    private final EventLoop loop = loops.next();
    private final OpenPorts ports = new OpenPorts();
    private final Backoff backoff = new Backoff(FIRST_RETRY_MS, MAX_RETRY_MS);
    private volatile State state = State.STARTING;
    private @Nullable Connection connection;
    private MessageQueueException problem;

    /** The outcome of the attempt that is under way, or else of the next. */
    private CompletableFuture<Void> attempt = new CompletableFuture<>();

    private boolean attempting;
    private @Nullable Future<?> retry;
    private @Nullable Future<?> lingering;

    Link(RemoteManager manager, RemoteUrl url, @Nullable Credentials credentials) {
        this.manager = manager;
        this.url = url;
        this.credentials = credentials;
        this.held = new HeldRequests(loop, url.timeout(), this::problem);
        this.problem = new UnreachableException(url + " has not answered yet.", null);
        loop.execute(this::connect);
    }

    /** Any thread may call it, holding the manager's monitor. */
    RemotePort openPort() {
        return ports.open(this, state -> new RemotePort(state, manager, credentials));
    }

    boolean hasPorts() {
        return !ports.isEmpty();
    }

    /** Any thread may call it. */
    CompletableFuture<Void> ready() {
        return state == State.SERVING ? completedFuture(null) : EventLoops.begin(loop, this::attemptNow);
    }

    /** Any thread may call it. Requests take effect in the order that they are submitted. */
    <R> CompletableFuture<R> submit(Request<R> request) {
        if (!EventLoops.offer(loop, () -> dispatch(request))) {
            request.result.completeExceptionally(Failures.closed("connection"));
        }
        return request.result;
    }

    /** Closes the ports, and then ends. Any thread may call it. */
    void close() {
        EventLoops.awaitBriefly(ports.closeAll());
        EventLoops.offer(loop, this::end);
        loops.close();
    }

    /** Has the loop run a task later. Only the loop may call it. */
    void after(long delayMs, Runnable task) {
        var unused = loop.schedule(task, delayMs, MILLISECONDS);
    }

    /** Returns why it is not serving. */
    MessageQueueException problem() {
        return problem;
    }

    /** Takes back a request whose connection was lost, to wait for the next. */
    void retry(Request<?> request) {
        if (state == State.ENDED) {
            request.giveUp(Failures.closed("connection"));
        } else {
            held.add(request);
        }
    }

    void forget(PortState port) {
        ports.remove(port);
        if (ports.isEmpty() && state != State.ENDED) {
            cancel(lingering);
            lingering = loop.schedule(this::endIfUnused, state == State.SERVING ? LINGER_MS : 0, MILLISECONDS);
        }
    }

    private void dispatch(Request<?> request) {
        try {
            if (state == State.SERVING) {
                request.transmit(requireNonNull(connection));
            } else if (state == State.ENDED) {
                request.giveUp(Failures.closed("connection"));
            } else if (state == State.RESTORING || !request.endsWithoutConnection(state)) {
                held.add(request);
            }
        } catch (RuntimeException refusal) {
            request.refused(refusal);
        }
    }

    private void enter(State next) {
        state = next;
        held.takeAll().forEach(this::dispatch);
    }

    private CompletableFuture<Void> attemptNow() {
        if (state == State.ENDED) {
            return failedFuture(Failures.closed("connection"));
        }
        if (state == State.SERVING) {
            return completedFuture(null);
        }
        CompletableFuture<Void> outcome = attempt;
        if (!attempting) {
            connect();
        }
        return outcome;
    }

    private void connect() {
        cancel(retry);
        attempting = true;
        CompletableFuture<Connection> dialed = new CompletableFuture<>();
        var unused = dialed.whenComplete((made, failure) -> {
            if (failure == null) {
                restore(made);
            } else {
                failed((MessageQueueException) failure);
            }
        });
        Dialing.begin(url, credentials, client, loop, dialed);
    }

    private void restore(Connection made) {
        if (state == State.ENDED) {
            made.close();
            return;
        }
        boolean wasAway = state == State.AWAY;
        state = State.RESTORING;
        connection = made;
        made.whenLost(this::lost);
        manager.reached(made.manager());
        tickets.resolve(made, held);
        var unused = ports.restore(made).thenRun(() -> {
            if (made.equals(connection)) {
                LOG.log(wasAway ? Level.INFO : Level.DEBUG, () -> "Connected to " + url);
                lostBranches.doom(made);
                enter(State.SERVING);
                endAttempt().complete(null);
            }
        });
    }

    private void lost(MessageQueueException cause) {
        // Not for every connection, or a manager that drops each one at once would be called in a loop.
        if (requireNonNull(connection).hasAnswered()) {
            backoff.reset();
        }
        connection = null;
        if (state == State.ENDED) {
            return;
        }
        boolean wasServing = state == State.SERVING;
        state = State.AWAY;
        if (wasServing && hasPorts()) {
            LOG.log(Level.WARNING, () -> cause.getMessage() + " Reconnecting.");
        }
        ports.lose(cause, wasServing);
        failed(cause);
    }

    private void failed(MessageQueueException cause) {
        if (state == State.ENDED) {
            return;
        }
        boolean refused = !(cause instanceof UnreachableException);
        if (refused && state == State.AWAY && problem instanceof UnreachableException) {
            LOG.log(Level.WARNING, () -> "Cannot use " + url + ". " + cause.getMessage());
        }
        problem = cause;
        if (refused) {
            // Waiting does not mend a wrong password or trust store.
            held.giveUpCalls(cause);
        }
        enter(State.AWAY);
        long delayMs = refused ? RETRY_AFTER_REFUSAL_MS : backoff.nextMs();
        // The delay varies, so that a restarted manager's clients do not all come at once.
        retry = loop.schedule(
                this::connect, ThreadLocalRandom.current().nextLong(delayMs / 2, delayMs + 1), MILLISECONDS);
        endAttempt().completeExceptionally(cause);
        endIfUnused();
    }

    private CompletableFuture<Void> endAttempt() {
        CompletableFuture<Void> outcome = attempt;
        attempt = new CompletableFuture<>();
        attempting = false;
        return outcome;
    }

    private void endIfUnused() {
        if (manager.retire(this)) {
            end();
        }
    }

    private void end() {
        cancel(retry);
        cancel(lingering);
        enter(State.ENDED);
        endAttempt().completeExceptionally(Failures.closed("connection"));
        if (connection != null) {
            connection.close();
        }
        loops.stop();
    }

    private static void cancel(@Nullable Future<?> alarm) {
        if (alarm != null) {
            alarm.cancel(false);
        }
    }
}
