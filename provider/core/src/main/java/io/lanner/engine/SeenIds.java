package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.transfer.Post;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The ids of the latest messages from SRMP that were in no stream. Those of durable ones outlast a restart. */
final class SeenIds {
    /** Of each kind, so that a flood of express messages pushes out no durable one's. Windows keeps 10,000. */
    static final int KEPT = 50_000;

    /** A message that was sent to two queues has one id in both. */
    record Seen(Address queue, MessageId id) {}

    private final Engine engine;

    /** Their records' ids, oldest first. */
    private final Map<Seen, Long> durable = new LinkedHashMap<>();

    private final Set<Seen> express = new LinkedHashSet<>();

    SeenIds(Engine engine) {
        this.engine = engine;
    }

    void restore(long recordId, Seen seen) {
        durable.put(seen, recordId);
    }

    /** Returns nothing for a repeat. */
    Optional<Posts.Mark> next(Address queue, MessageId id) {
        Seen seen = new Seen(queue, id);
        return durable.containsKey(seen) || express.contains(seen) ? Optional.empty() : Optional.of(new Sighting(seen));
    }

    private final class Sighting implements Posts.Mark {
        private final Seen seen;
        private long recordId;

        Sighting(Seen seen) {
            this.seen = seen;
        }

        @Override
        public void write(Change change, boolean messageIsStored) {
            if (messageIsStored && !seen.id().equals(Post.NO_ID)) {
                recordId = engine.ids.next();
                change.put(Records.key(recordId), NetworkRecords.seen(seen));
            }
        }

        @Override
        public void written() {
            if (recordId != 0) {
                durable.put(seen, recordId);
            } else if (!seen.id().equals(Post.NO_ID)) {
                express.add(seen);
            }
            if (express.size() > KEPT) {
                express.remove(express.iterator().next());
            }
            while (durable.size() > KEPT) {
                Long oldest = durable.remove(durable.keySet().iterator().next());
                Futures.forget(engine.log.noteDelete(Records.key(requireNonNull(oldest))));
            }
        }
    }
}
