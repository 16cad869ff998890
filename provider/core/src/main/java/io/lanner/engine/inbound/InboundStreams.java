package io.lanner.engine.inbound;

import static java.util.Objects.requireNonNull;

import io.lanner.engine.admission.UnitOfWork;
import io.lanner.engine.delivery.UnitCommitter;
import io.lanner.engine.record.StreamRecord;
import io.lanner.engine.report.ReportMessages;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.engine.runtime.RecordLog;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.transfer.Deduplication;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.support.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far each stream of numbered messages has come, which is stored with its messages, and the receipts that say so. */
final class InboundStreams {
    /** A sender begins a new stream whenever its last has been receipted. Earlier ones are kept for messages that were delayed. */
    private static final int STREAMS_PER_SOURCE = 8;

    private static final int MAX_SOURCES = 10_000;

    /** A receipt waits for the stream to be quiet this long, but no longer than the other since it was first owed. */
    private static final long QUIET_MS = 500;

    private static final long MAX_DELAY_MS = 10_000;

    private record Progress(long recordId, StreamRecord record) {}

    /** One queue manager's streams to one queue. */
    private record Source(Address queue, String sender) {
        static Source of(Address queue, String stream) {
            return new Source(queue, stream.substring(0, stream.indexOf('\\') + 1));
        }
    }

    private record PendingReceipt(long sinceMs, Clock.Alarm alarm) {}

    private final EngineLock lock;
    private final EngineClock clock;
    private final RecordIds ids;
    private final RecordLog records;
    private final ReportMessages reports;
    private final UnitCommitter committer;

    /** At both levels, the least recently used comes first. */
    private final Map<Source, Map<String, Progress>> sources = new LinkedHashMap<>();

    /** By the streams' records. */
    private final Map<Long, PendingReceipt> pendingReceipts = new HashMap<>();

    InboundStreams(
            EngineLock lock,
            EngineClock clock,
            RecordIds ids,
            RecordLog records,
            ReportMessages reports,
            UnitCommitter committer) {
        this.lock = lock;
        this.clock = clock;
        this.ids = ids;
        this.records = records;
        this.reports = reports;
        this.committer = committer;
    }

    void restore(long recordId, StreamRecord record) {
        String stream = record.last().stream();
        Source source = Source.of(record.queue(), stream);
        Map<String, Progress> streams = Objects.requireNonNullElseGet(sources.remove(source), LinkedHashMap::new);
        streams.remove(stream);
        streams.put(stream, new Progress(recordId, record));
        sources.put(source, streams);
    }

    DuplicateCheck check(Deduplication.BySequence message) {
        Progress known = sources.getOrDefault(Source.of(message.queue(), message.stream()), Map.of())
                .get(message.stream());
        long last = known == null ? 0 : known.record().last().ordinal();
        boolean isNext = known == null
                ? message.ordinal() == 1 && message.receiptQueue() != null
                : message.ordinal() > last && (message.previous() <= last || message.ordinal() == last + 1);
        if (known != null && !isNext) {
            // Any but the next shows that its sender lacks a receipt.
            scheduleReceipt(known);
        }
        if (known != null && message.ordinal() <= last) {
            return DuplicateCheck.repeat(List.of());
        }
        Address receiptQueue = known != null ? known.record().last().receiptQueue() : message.receiptQueue();
        StreamMark mark =
                receiptQueue == null ? null : new StreamMark(message.stream(), message.ordinal(), receiptQueue);
        return new Step(known == null ? 0 : known.recordId(), message.queue(), mark, isNext);
    }

    private void advance(Progress progress) {
        restore(progress.recordId(), progress.record());
        Map<String, Progress> streams =
                requireNonNull(sources.get(Source.of(progress.record().queue(), progress.record().last().stream())));
        while (streams.size() > STREAMS_PER_SOURCE) {
            forget(requireNonNull(streams.remove(streams.keySet().iterator().next())));
        }
        while (sources.size() > MAX_SOURCES) {
            requireNonNull(sources.remove(sources.keySet().iterator().next()))
                    .values()
                    .forEach(this::forget);
        }
        scheduleReceipt(progress);
    }

    private void forget(Progress progress) {
        records.deleteWithoutSync(progress.recordId());
    }

    private void scheduleReceipt(Progress progress) {
        long nowMs = clock.steadyMs();
        PendingReceipt earlier = pendingReceipts.remove(progress.recordId());
        long sinceMs = earlier == null ? nowMs : earlier.sinceMs();
        if (earlier != null) {
            earlier.alarm().cancel();
        }
        if (nowMs - sinceMs >= MAX_DELAY_MS) {
            sendReceipt(progress.record());
            return;
        }
        Clock.Alarm alarm = lock.scheduleLocked(QUIET_MS, () -> {
            pendingReceipts.remove(progress.recordId());
            sendReceipt(progress.record());
        });
        pendingReceipts.put(progress.recordId(), new PendingReceipt(sinceMs, alarm));
    }

    private void sendReceipt(StreamRecord record) {
        UnitOfWork unit = new UnitOfWork();
        reports.streamReceipt(record.queue(), record.last(), unit);
        Futures.forget(committer.commit(unit));
    }

    private final class Step implements DuplicateCheck {
        /** 0 for a new stream. */
        private final long recordId;

        private final Address queue;

        /** Null if it is not known where the stream's receipts go, as its beginning is missing. */
        private final @Nullable StreamMark mark;

        private final boolean isNext;

        Step(long recordId, Address queue, @Nullable StreamMark mark, boolean isNext) {
            this.recordId = recordId;
            this.queue = queue;
            this.mark = mark;
            this.isNext = isNext;
        }

        @Override
        public boolean isInOrder() {
            return isNext;
        }

        /** A sender that wants dead letters keeps each message until a final receipt says how it left its queue. */
        @Override
        public TransferBatch.Transfer stamp(TransferBatch.Transfer transfer) {
            Envelope message = transfer.message();
            if (mark == null || message == null || (message.requests() & MsmqProperties.ASKS_DEAD_LETTER) == 0) {
                return transfer;
            }
            Headers headers = message.headers();
            mark.putIn(headers.properties());
            return transfer.with(Envelope.of(headers, message.body()));
        }

        @Override
        public Runnable remember(Change change, boolean areStored, List<TransferBatch.Rejection> rejections) {
            Progress progress =
                    new Progress(recordId != 0 ? recordId : ids.next(), new StreamRecord(queue, requireNonNull(mark)));
            progress.record().putIn(change, progress.recordId());
            return () -> advance(progress);
        }
    }
}
