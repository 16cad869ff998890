package io.lanner.net.dial;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.spi.DeniedException;
import io.lanner.support.Causes;
import java.util.concurrent.CompletableFuture;

/**
 * Lets the handshakes of one attempt log in one after another, until one is welcomed. Two endpoints may lead to the
 * same queue manager, where a second login would end the first. The attempt's event loop owns it.
 */
final class LoginQueue {
    /** Completes once every earlier login has failed. */
    private CompletableFuture<Void> allFailed = completedFuture(null);

    /** Has a handshake log in when its turn comes, unless it has ended by then. */
    void await(CompletableFuture<Connection> handshake, Runnable logIn) {
        CompletableFuture<Void> failed = new CompletableFuture<>();
        CompletableFuture<Void> earlier = allFailed;
        allFailed = failed;
        var unused = earlier.thenCompose(turn -> {
                    if (!handshake.isDone()) {
                        logIn.run();
                    }
                    return handshake;
                })
                .whenComplete((connection, failure) -> {
                    // A wrong password would be wrong everywhere.
                    if (failure != null && !(Causes.of(failure) instanceof DeniedException)) {
                        failed.complete(null);
                    }
                });
    }
}
