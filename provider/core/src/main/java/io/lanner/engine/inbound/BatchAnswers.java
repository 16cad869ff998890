package io.lanner.engine.inbound;

import io.lanner.engine.record.AnswerRecord;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.engine.runtime.RecordLog;
import io.lanner.log.Change;
import io.lanner.spi.transfer.Deduplication;
import io.lanner.spi.transfer.TransferBatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The answer to the last batch in each of the peers' streams, which is stored with the messages that it is about. */
final class BatchAnswers {
    /** A peer begins a stream at each start, and can have a batch left from an earlier one. */
    private static final int STREAMS_PER_PEER = 16;

    private record Stored(long recordId, AnswerRecord answer) {}

    private final RecordIds ids;
    private final RecordLog records;

    /** By their streams, in the order that those began in. */
    private final Map<UUID, Stored> answers = new LinkedHashMap<>();

    BatchAnswers(RecordIds ids, RecordLog records) {
        this.ids = ids;
        this.records = records;
    }

    void restore(long recordId, AnswerRecord answer) {
        answers.put(answer.stream(), new Stored(recordId, answer));
    }

    DuplicateCheck check(Deduplication.ByBatch batch, List<TransferBatch.Transfer> transfers) {
        Stored last = answers.get(batch.stream());
        if (last != null && batch.number() <= last.answer().number()) {
            return DuplicateCheck.repeat(
                    batch.number() == last.answer().number() ? last.answer().rejections() : putOffAll(transfers));
        }
        return new DuplicateCheck() {
            @Override
            public boolean remembersRejections() {
                return true;
            }

            @Override
            public Runnable remember(Change change, boolean areStored, List<TransferBatch.Rejection> rejections) {
                Stored next = new Stored(
                        last != null ? last.recordId() : ids.next(),
                        new AnswerRecord(batch.sender(), batch.stream(), batch.number(), rejections));
                if (areStored) {
                    next.answer().putIn(change, next.recordId());
                }
                return () -> add(next);
            }
        };
    }

    private void add(Stored next) {
        if (answers.put(next.answer().stream(), next) != null) {
            return;
        }
        List<Stored> ofSender = answers.values().stream()
                .filter(each -> each.answer().sender().equals(next.answer().sender()))
                .toList();
        if (ofSender.size() > STREAMS_PER_PEER) {
            answers.remove(ofSender.get(0).answer().stream());
            records.delete(ofSender.get(0).recordId());
        }
    }

    /** Only a sender that was restored from a copy asks again about an old batch. A repeat is better than a loss. */
    private static List<TransferBatch.Rejection> putOffAll(List<TransferBatch.Transfer> transfers) {
        return transfers.stream()
                .map(transfer -> new TransferBatch.Rejection(transfer.index(), null, "Its answer is no longer known."))
                .toList();
    }
}
