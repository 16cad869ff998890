package io.lanner.engine.transaction;

import io.lanner.api.ErrorCode;
import io.lanner.engine.admission.UnitOfWork;
import io.lanner.engine.record.RequestRecord;
import io.lanner.engine.runtime.Futures;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.engine.runtime.RecordLog;
import io.lanner.log.Change;
import io.lanner.support.Causes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Which of one remote client's requests have been applied, so that one whose answer was lost is applied once. */
public final class AppliedRequests {
    /** The id of a request that has none, as all of an embedded client's have. */
    public static final long NO_ID = -1;

    /** @param recordId 0 if the request stored nothing */
    private record Applied(long recordId, CompletableFuture<Void> committed) {}

    private final RecordIds ids;
    private final RecordLog records;
    private final UUID client;
    private final NavigableMap<Long, Applied> requests = new TreeMap<>();

    public AppliedRequests(RecordIds ids, RecordLog records, UUID client) {
        this.ids = ids;
        this.records = records;
        this.client = client;
    }

    public boolean isEmpty() {
        return requests.isEmpty();
    }

    public void restore(long requestId, long recordId) {
        committing(requestId, recordId, Futures.done());
    }

    /** Adds a request's record to the change that commits its unit, if it needs one, and returns that record's id or 0. */
    public long addRecord(long requestId, UnitOfWork unit, Change change) {
        if (requestId == NO_ID || !unit.isStored()) {
            return 0;
        }
        long recordId = ids.next();
        new RequestRecord(client, requestId).putIn(change, recordId);
        return recordId;
    }

    /** Notes that a request is applied if its commit succeeds. */
    public void committing(long requestId, long recordId, CompletableFuture<Void> committed) {
        if (requestId != NO_ID) {
            requests.put(requestId, new Applied(recordId, committed));
        }
    }

    /** Returns the ids of those that were applied, once none is still being written. */
    public CompletableFuture<List<Long>> list() {
        CompletableFuture<List<Long>> listed = records.whenCurrent().thenApply(current -> new ArrayList<>());
        for (Map.Entry<Long, Applied> request : requests.entrySet()) {
            long requestId = request.getKey();
            listed = listed.thenCombine(
                    request.getValue().committed().handle(AppliedRequests::wasApplied), (list, applied) -> {
                        if (applied) {
                            list.add(requestId);
                        }
                        return list;
                    });
        }
        return listed;
    }

    /** Forgets those whose answers the client has. */
    public void settle(long belowRequestId) {
        while (!requests.isEmpty() && requests.firstKey() < belowRequestId) {
            long recordId = requests.pollFirstEntry().getValue().recordId();
            if (recordId != 0) {
                records.deleteWithoutSync(recordId);
            }
        }
    }

    /** After any failure but a refusal, no one knows. */
    private static boolean wasApplied(@Nullable Void nothing, @Nullable Throwable failure) {
        if (failure != null && !Futures.failedWith(failure, ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES)) {
            throw new CompletionException(Causes.of(failure));
        }
        return failure == null;
    }
}
