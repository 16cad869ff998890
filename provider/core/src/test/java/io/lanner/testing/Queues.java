package io.lanner.testing;

import io.lanner.api.Access;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.api.ReceivedMessage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads queues through the MSMQ-style API. */
public final class Queues {
    private Queues() {}

    /** Takes all that a queue has now. */
    public static List<ReceivedMessage> drain(QueueManager manager, String name) {
        try (MessageQueue queue = manager.open(name, Access.RECEIVE)) {
            return Stream.generate(() -> queue.receive(Duration.ZERO))
                    .takeWhile(Optional::isPresent)
                    .map(Optional::orElseThrow)
                    .toList();
        }
    }
}
