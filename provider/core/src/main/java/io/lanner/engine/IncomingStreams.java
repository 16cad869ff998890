package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.transfer.Post;
import io.lanner.support.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far each SRMP stream has come, which is stored with its messages, and the receipts that say so. */
final class IncomingStreams {
    /** A sender begins a new stream whenever its last has been receipted. Earlier ones are kept for posts that were delayed. */
    private static final int STREAMS_PER_SOURCE = 8;

    private static final int MAX_SOURCES = 10_000;

    /** A receipt waits for the stream to be quiet this long, but no longer than the other since it was first owed. */
    private static final long QUIET_MS = 500;

    private static final long MAX_DELAY_MS = 10_000;

    /** A stream to one queue, and the number of the last message that was accepted. */
    record Progress(long recordId, Address queue, StreamMark last) {}

    /** One queue manager's streams to one queue. */
    private record Source(Address queue, String sender) {
        static Source of(Address queue, String stream) {
            return new Source(queue, stream.substring(0, stream.indexOf('\\') + 1));
        }
    }

    private record Owed(long sinceMs, Clock.Alarm alarm) {}

    private final Engine engine;

    /** At both levels, the least recently used comes first. */
    private final Map<Source, Map<String, Progress>> sources = new LinkedHashMap<>();

    /** By the streams' records. */
    private final Map<Long, Owed> owed = new HashMap<>();

    IncomingStreams(Engine engine) {
        this.engine = engine;
    }

    void restore(Progress progress) {
        String stream = progress.last().stream();
        Source source = Source.of(progress.queue(), stream);
        Map<String, Progress> streams = Objects.requireNonNullElseGet(sources.remove(source), LinkedHashMap::new);
        streams.remove(stream);
        streams.put(stream, progress);
        sources.put(source, streams);
    }

    boolean knows(Address queue, Post.Place place) {
        Progress known = find(queue, place);
        return known != null && place.current() <= known.last().ordinal();
    }

    /** Returns nothing unless a message is the next of its stream. Any other shows that its sender lacks a receipt. */
    Optional<Posts.Mark> next(Address queue, Post.Place place) {
        Progress known = find(queue, place);
        long last = known == null ? 0 : known.last().ordinal();
        boolean isNext = known == null
                ? place.current() == 1 && place.receiptsTo() != null
                : place.current() > last && (place.previous() <= last || place.current() == last + 1);
        if (isNext) {
            return Optional.of(new Step(known == null ? 0 : known.recordId(), queue, markOf(known, place)));
        }
        if (known != null) {
            owe(known);
        }
        return Optional.empty();
    }

    /**
     * Returns the mark that a message must carry, if any. A sender that wants dead letters keeps each message until a final
     * receipt says how it left its queue.
     */
    Optional<StreamMark> markForFinalReceipt(Address queue, Post post) {
        Post.Place place = post.place();
        if (place == null || (post.message().requests() & MsmqProperties.ASKS_DEAD_LETTER) == 0) {
            return Optional.empty();
        }
        Progress known = find(queue, place);
        return known == null && place.receiptsTo() == null ? Optional.empty() : Optional.of(markOf(known, place));
    }

    private static StreamMark markOf(@Nullable Progress known, Post.Place place) {
        Address receiptQueue =
                known != null ? known.last().receiptQueue() : Address.of(requireNonNull(place.receiptsTo()));
        return new StreamMark(place.stream(), place.current(), receiptQueue);
    }

    private @Nullable Progress find(Address queue, Post.Place place) {
        return sources.getOrDefault(Source.of(queue, place.stream()), Map.of()).get(place.stream());
    }

    private void owe(Progress progress) {
        long nowMs = engine.guard.steadyMs();
        Owed earlier = owed.remove(progress.recordId());
        long sinceMs = earlier == null ? nowMs : earlier.sinceMs();
        if (earlier != null) {
            earlier.alarm().cancel();
        }
        if (nowMs - sinceMs >= MAX_DELAY_MS) {
            pay(progress);
            return;
        }
        Clock.Alarm alarm = engine.guard.after(QUIET_MS, () -> {
            owed.remove(progress.recordId());
            pay(progress);
        });
        owed.put(progress.recordId(), new Owed(sinceMs, alarm));
    }

    private void pay(Progress progress) {
        Unit unit = new Unit();
        engine.notices.streamReceipt(progress.queue(), progress.last(), unit);
        Futures.forget(engine.ledger.commit(unit));
    }

    private void forgetOldest(Source used) {
        Map<String, Progress> streams = requireNonNull(sources.get(used));
        while (streams.size() > STREAMS_PER_SOURCE) {
            forget(requireNonNull(streams.remove(streams.keySet().iterator().next())));
        }
        while (sources.size() > MAX_SOURCES) {
            requireNonNull(sources.remove(sources.keySet().iterator().next()))
                    .values()
                    .forEach(this::forget);
        }
    }

    private void forget(Progress progress) {
        Futures.forget(engine.log.noteDelete(Records.key(progress.recordId())));
    }

    private final class Step implements Posts.Mark {
        private final Address queue;
        private final StreamMark mark;
        private long recordId;

        Step(long recordId, Address queue, StreamMark mark) {
            this.recordId = recordId;
            this.queue = queue;
            this.mark = mark;
        }

        @Override
        public void write(Change change, boolean messageIsStored) {
            recordId = recordId != 0 ? recordId : engine.ids.next();
            change.put(Records.key(recordId), NetworkRecords.stream(new Progress(recordId, queue, mark)));
        }

        @Override
        public void written() {
            Progress progress = new Progress(recordId, queue, mark);
            restore(progress);
            forgetOldest(Source.of(queue, mark.stream()));
            owe(progress);
        }
    }
}
