package io.lanner.engine.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Right;
import io.lanner.engine.admin.MessageBrowser;
import io.lanner.engine.admin.MessageMoves;
import io.lanner.engine.admin.MoveOrder;
import io.lanner.engine.admin.QueueFinder;
import io.lanner.engine.auth.Caller;
import io.lanner.engine.queue.Queue;
import io.lanner.selector.Selector;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.message.Received;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Single messages, as an operator's session finds, moves and deletes them. */
public final class SessionMessages implements MessageAdmin {
    private final Caller caller;
    private final QueueFinder finder;
    private final MessageBrowser browser;
    private final MessageMoves moves;
    private final MoveOrder order = new MoveOrder();

    public SessionMessages(Caller caller, QueueFinder finder, MessageBrowser browser, MessageMoves moves) {
        this.caller = caller;
        this.finder = finder;
        this.browser = browser;
        this.moves = moves;
    }

    @Override
    public CompletableFuture<Matches> find(String queue, String selector, long afterLookupId, int most) {
        return completedFuture(selector)
                .thenApply(Selector::parse)
                .thenApply(parsed -> browser.find(
                        toBrowse(queue), afterLookupId, parsed, Math.max(1, Math.min(most, MAX_MESSAGES))));
    }

    @Override
    public CompletableFuture<Optional<Received>> read(String queue, long lookupId) {
        return completedFuture(toBrowse(queue)).thenCompose(source -> browser.at(source, lookupId));
    }

    @Override
    public CompletableFuture<Progress> move(String queue, List<Long> lookupIds, String target) {
        return takeFrom(
                queue,
                source -> moves.move(
                        source,
                        lookupIds,
                        finder.find(target, address -> caller.rights().check(Right.SEND, address)),
                        order));
    }

    @Override
    public CompletableFuture<Progress> replay(String queue, List<Long> lookupIds) {
        return takeFrom(
                queue,
                source -> moves.moveEach(
                        source, lookupIds, message -> finder.origin(message, source, caller.rights()), order));
    }

    @Override
    public CompletableFuture<Progress> delete(String queue, List<Long> lookupIds) {
        return takeFrom(queue, source -> moves.delete(source, lookupIds));
    }

    private MessageBrowser.Source toBrowse(String queue) {
        return new MessageBrowser.Source(caller, () -> finder.source(queue, caller.rights(), Right.PEEK), true);
    }

    private CompletableFuture<Progress> takeFrom(String name, Function<Queue, CompletableFuture<Progress>> work) {
        return caller.serve(() -> {
            Queue source = finder.source(name, caller.rights(), Right.RECEIVE);
            source.vanishIfUnused();
            return work.apply(source);
        });
    }
}
