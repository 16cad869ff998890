package io.lanner.it.chain;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SrmpChainIT {
    private static final int MESSAGES = Boolean.getBoolean("lanner.long") ? 10_000 : 4_000;

    @Test
    void transactionalMessagesArriveExactlyOnceAndInOrderBySrmpAlone(@TempDir Path root) throws Exception {
        try (Node b = new Node(root.resolve("b"), "queue.ledger.kind=transactional", "queue.ledger.retryDelay=0");
                Node a = new Node(root.resolve("a"))) {
            a.postTo(b);
            b.postTo(a, "queue.ledger.srmp=true");
            new Trial(MESSAGES, List.of(a, b), List.of(a.forPeers, b.forPeers))
                    .run("DIRECT=" + b.site() + "/msmq/private$/ledger", 1);
        }
    }
}
