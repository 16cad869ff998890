package io.lanner.engine;

import io.lanner.api.ErrorCode;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which of one remote client's tickets have been applied, so that a call whose answer was lost is applied once. */
final class Receipts {
    /** The ticket of a call that has none. */
    static final long NO_TICKET = -1;

    /** @param recordId 0 if the call stored nothing */
    private record Receipt(long recordId, CompletableFuture<Void> applied) {}

    private final Engine engine;
    private final UUID client;
    private final NavigableMap<Long, Receipt> receipts = new TreeMap<>();

    Receipts(Engine engine, UUID client) {
        this.engine = engine;
        this.client = client;
    }

    boolean isEmpty() {
        return receipts.isEmpty();
    }

    void restore(long ticket, long recordId) {
        receipts.put(ticket, new Receipt(recordId, Futures.done()));
    }

    /** Commits a unit with a ticket's receipt in the same change. */
    CompletableFuture<Void> commit(long ticket, Unit unit, Function<Change, CompletableFuture<Void>> commit) {
        Change change = new Change();
        long recordId = unit.isStored() ? engine.ids.next() : 0;
        if (recordId != 0) {
            change.put(Records.key(recordId), NetworkRecords.receipt(client, ticket));
        }
        CompletableFuture<Void> applied = commit.apply(change);
        receipts.put(ticket, new Receipt(recordId, applied));
        return applied;
    }

    CompletableFuture<List<Long>> applied() {
        CompletableFuture<List<Long>> tickets = engine.storage.whenCurrent().thenApply(current -> new ArrayList<>());
        for (Map.Entry<Long, Receipt> receipt : receipts.entrySet()) {
            long ticket = receipt.getKey();
            tickets =
                    tickets.thenCombine(receipt.getValue().applied().handle(Receipts::wasApplied), (list, applied) -> {
                        if (applied) {
                            list.add(ticket);
                        }
                        return list;
                    });
        }
        return tickets;
    }

    void settle(long belowTicket) {
        while (!receipts.isEmpty() && receipts.firstKey() < belowTicket) {
            Receipt receipt = receipts.pollFirstEntry().getValue();
            if (receipt.recordId() != 0) {
                Futures.forget(engine.log.noteDelete(Records.key(receipt.recordId())));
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
