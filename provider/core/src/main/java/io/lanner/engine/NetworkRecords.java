package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageClass;
import io.lanner.api.QueueInfo;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.transfer.TransferBatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongFunction;

/** The {@link Records} of forwarding, the directory and remote clients. {@code docs/storage.md} draws each one. */
final class NetworkRecords {
    /** What a {@link Flight}'s record holds. */
    record StoredFlight(long recordId, String peer, UUID stream, long number, List<StoredParcel> parcels) {}

    record StoredParcel(int index, long queueId, long place) {}

    private NetworkRecords() {}

    static byte[] receipt(UUID client, long ticket) {
        return new Encoder()
                .putByte(RecordType.RECEIPT.code)
                .putUuid(client)
                .putLong(ticket)
                .toBytes();
    }

    static byte[] machine(String peer, UUID id) {
        return new Encoder()
                .putByte(RecordType.MACHINE.code)
                .putValue(peer)
                .putUuid(id)
                .toBytes();
    }

    static byte[] outgoing(Outgoing outgoing) {
        return new Encoder()
                .putByte(RecordType.OUTGOING.code)
                .putAddress(outgoing.queue.address)
                .putValue(outgoing.machine)
                .putByte(outgoing.paused ? 1 : 0)
                .putInt(outgoing.basePriority)
                .toBytes();
    }

    static Outgoing readOutgoing(long id, Decoder in) {
        Outgoing outgoing = new Outgoing(id, requireNonNull(in.getAddress()), in.getString());
        outgoing.paused = in.getByte() != 0;
        outgoing.basePriority = in.getInt();
        outgoing.inherited = true;
        return outgoing;
    }

    static byte[] flight(Flight flight) {
        Encoder out = new Encoder()
                .putByte(RecordType.FLIGHT.code)
                .putValue(flight.peer())
                .putUuid(flight.stream())
                .putLong(flight.number())
                .putInt(Records.stored(flight.entries().values()).size());
        flight.entries().forEach((index, entry) -> {
            if (entry.is(Entry.STORED)) {
                out.putInt(index).putLong(entry.queue.id).putLong(entry.place());
            }
        });
        return out.toBytes();
    }

    static StoredFlight readStoredFlight(long recordId, Decoder in) {
        StoredFlight flight = new StoredFlight(recordId, in.getString(), in.getUuid(), in.getLong(), new ArrayList<>());
        for (int count = in.getInt(); count > 0; count--) {
            flight.parcels().add(new StoredParcel(in.getInt(), in.getLong(), in.getLong()));
        }
        return flight;
    }

    /** Reads a flight, and takes its messages out of their backlogs. */
    static Flight readFlight(long recordId, Decoder in, LongFunction<Queue> queues) {
        StoredFlight stored = readStoredFlight(recordId, in);
        Flight flight = new Flight(recordId, stored.peer(), stored.stream(), stored.number(), new TreeMap<>());
        for (StoredParcel parcel : stored.parcels()) {
            flight.entries().put(parcel.index(), queues.apply(parcel.queueId()).takeRestored(parcel.place()));
        }
        return flight;
    }

    static byte[] answer(Arrivals.Answer answer) {
        Encoder out = new Encoder()
                .putByte(RecordType.ANSWER.code)
                .putUuid(answer.sender())
                .putUuid(answer.stream())
                .putLong(answer.number())
                .putInt(answer.rejections().size());
        for (TransferBatch.Rejection rejection : answer.rejections()) {
            MessageClass messageClass = rejection.messageClass();
            out.putInt(rejection.index())
                    .putInt(messageClass == null ? 0 : messageClass.code())
                    .putValue(rejection.reason());
        }
        return out.toBytes();
    }

    static Arrivals.Answer readAnswer(long recordId, Decoder in) {
        Arrivals.Answer answer =
                new Arrivals.Answer(recordId, in.getUuid(), in.getUuid(), in.getLong(), new ArrayList<>());
        for (int count = in.getInt(); count > 0; count--) {
            int index = in.getInt();
            int code = in.getInt();
            answer.rejections()
                    .add(new TransferBatch.Rejection(index, code == 0 ? null : MessageClass.of(code), in.getString()));
        }
        return answer;
    }

    static byte[] listing(QueueInfo entry) {
        return new Encoder()
                .putByte(RecordType.LISTING.code)
                .putValue(entry.name())
                .putValue(entry.formatName())
                .putMap(entry.properties().asMap())
                .putLong(entry.created().toEpochMilli())
                .putLong(entry.modified().toEpochMilli())
                .toBytes();
    }

    static QueueInfo readListing(Decoder in) {
        return Listings.entry(
                in.getString(),
                in.getString(),
                Records.readProperties(in),
                Instant.ofEpochMilli(in.getLong()),
                Instant.ofEpochMilli(in.getLong()));
    }

    static byte[] seen(SeenIds.Seen seen) {
        return new Encoder()
                .putByte(RecordType.SEEN.code)
                .putAddress(seen.queue())
                .putUuid(seen.id().incarnation())
                .putInt(seen.id().number())
                .toBytes();
    }

    static SeenIds.Seen readSeen(Decoder in) {
        return new SeenIds.Seen(requireNonNull(in.getAddress()), new MessageId(in.getUuid(), in.getInt()));
    }

    static byte[] stream(IncomingStreams.Progress progress) {
        StreamMark last = progress.last();
        return new Encoder()
                .putByte(RecordType.STREAM.code)
                .putAddress(progress.queue())
                .putValue(last.stream())
                .putLong(last.ordinal())
                .putAddress(last.receiptQueue())
                .toBytes();
    }

    static IncomingStreams.Progress readStream(long recordId, Decoder in) {
        return new IncomingStreams.Progress(
                recordId,
                requireNonNull(in.getAddress()),
                new StreamMark(in.getString(), in.getLong(), requireNonNull(in.getAddress())));
    }
}
