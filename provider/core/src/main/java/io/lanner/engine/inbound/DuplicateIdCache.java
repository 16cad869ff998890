package io.lanner.engine.inbound;

import static java.util.Objects.requireNonNull;

import io.lanner.engine.record.SeenIdRecord;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.engine.runtime.RecordLog;
import io.lanner.log.Change;
import io.lanner.spi.transfer.Deduplication;
import io.lanner.spi.transfer.TransferBatch;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ids of the latest messages that came in no batch and no stream. Those of recoverable ones outlast a restart. */
final class DuplicateIdCache {
    /** Of each kind, so that a flood of express messages pushes out no recoverable one's. Windows keeps 10,000. */
    private static final int KEPT = 50_000;

    private final RecordIds ids;
    private final RecordLog records;

    /** Their records' ids, oldest first. */
    private final Map<SeenIdRecord, Long> stored = new LinkedHashMap<>();

    private final Set<SeenIdRecord> express = new LinkedHashSet<>();

    DuplicateIdCache(RecordIds ids, RecordLog records) {
        this.ids = ids;
        this.records = records;
    }

    void restore(long recordId, SeenIdRecord seen) {
        stored.put(seen, recordId);
    }

    DuplicateCheck check(Deduplication.ById message) {
        SeenIdRecord seen = new SeenIdRecord(message.queue(), message.id());
        if (stored.containsKey(seen) || express.contains(seen)) {
            return DuplicateCheck.repeat(List.of());
        }
        return new DuplicateCheck() {
            @Override
            public Runnable remember(Change change, boolean areStored, List<TransferBatch.Rejection> rejections) {
                long recordId = areStored ? ids.next() : 0;
                if (areStored) {
                    seen.putIn(change, recordId);
                }
                return () -> add(seen, recordId);
            }
        };
    }

    private void add(SeenIdRecord seen, long recordId) {
        if (recordId != 0) {
            stored.put(seen, recordId);
        } else {
            express.add(seen);
        }
        if (express.size() > KEPT) {
            express.remove(express.iterator().next());
        }
        while (stored.size() > KEPT) {
            records.deleteWithoutSync(
                    requireNonNull(stored.remove(stored.keySet().iterator().next())));
        }
    }
}
