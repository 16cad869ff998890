package io.lanner.it.chain;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ChainIT {

    /** Each round has every fault. Set {@code lanner.rounds} for more. */
    private static final int ROUNDS = Integer.getInteger("lanner.rounds", 1);

    @TempDir
    Path root;

    @Test
    void transactionalMessagesArriveExactlyOnceAndInOrder() throws Exception {
        try (Node c = new Node(root.resolve("c"), "queue.ledger.kind=transactional", "queue.ledger.retryDelay=0");
                Node b = new Node(root.resolve("b"), "peer.c.url=" + Node.url(c.forPeers));
                Node a = new Node(root.resolve("a"), "peer.b.url=" + Node.url(b.forPeers), "route.c=b")) {
            new Trial(50_000 * ROUNDS, List.of(a, b, c), List.of(a.forClients, b.forPeers, c.forPeers, c.forClients))
                    .run("c\\private$\\ledger", ROUNDS);
        }
    }
}
