package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.log.Change;
import io.lanner.spi.transfer.TransferBatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Takes peers' shipments, each once. The last answer in each stream is stored with the messages that it is about. */
final class Arrivals {
    /** A peer begins a stream at each start, and can have a flight left from an earlier one. */
    private static final int STREAMS_PER_PEER = 16;

    /** The last answer in a stream. */
    record Answer(long recordId, UUID sender, UUID stream, long number, List<TransferBatch.Rejection> rejections) {}

    private final Engine engine;

    /** By their records' ids, which is the order that they began in. */
    private final Map<UUID, Answer> answers = new LinkedHashMap<>();

    private final KeyedCommits<UUID> commits;

    Arrivals(Engine engine) {
        this.engine = engine;
        this.commits = new KeyedCommits<>(engine);
    }

    void restore(Answer answer) {
        answers.put(answer.stream(), answer);
    }

    CompletableFuture<List<TransferBatch.Rejection>> take(TransferBatch shipment, UUID sender, Client client) {
        Optional<CompletableFuture<Void>> earlier = commits.underWay(shipment.stream());
        if (earlier.isPresent()) {
            return earlier.get().thenCompose(ended -> client.serve(() -> take(shipment, sender, client)));
        }
        Answer last = answers.get(shipment.stream());
        if (last != null && shipment.number() <= last.number()) {
            return completedFuture(shipment.number() == last.number() ? last.rejections() : putOffAll(shipment));
        }
        Unpacking unpacking = new Unpacking(engine, client.rights, shipment);
        Answer answer = new Answer(
                last != null ? last.recordId() : engine.ids.next(),
                sender,
                shipment.stream(),
                shipment.number(),
                unpacking.rejections);
        return commit(unpacking.unit, answer).thenApply(stored -> answer.rejections());
    }

    private CompletableFuture<Void> commit(Unit unit, Answer answer) {
        Change change = new Change();
        if (unit.isStored()) {
            change.put(Records.key(answer.recordId()), NetworkRecords.answer(answer));
        }
        return commits.commit(answer.stream(), unit, change, () -> remember(answer));
    }

    private void remember(Answer answer) {
        if (answers.put(answer.stream(), answer) != null) {
            return;
        }
        List<Answer> ofSender = answers.values().stream()
                .filter(each -> each.sender().equals(answer.sender()))
                .toList();
        if (ofSender.size() > STREAMS_PER_PEER) {
            answers.remove(ofSender.get(0).stream());
            Futures.forget(engine.log.append(
                    new Change().delete(Records.key(ofSender.get(0).recordId()))));
        }
    }

    /** Only a sender that was restored from a copy asks again about an old shipment. A repeat is better than a loss. */
    private static List<TransferBatch.Rejection> putOffAll(TransferBatch shipment) {
        return shipment.transfers().stream()
                .map(parcel -> new TransferBatch.Rejection(parcel.index(), null, "Its answer is no longer known."))
                .toList();
    }
}
