package io.lanner.net.wire;

import static io.lanner.net.wire.Codec.GUID;
import static io.lanner.net.wire.Codec.STRING;

import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.spi.transfer.TransferBatch.Rejection;
import io.lanner.spi.transfer.TransferBatch.Transfer;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The types that queue managers pass to each other. */
final class PeerCodecs {
    private static final Codec<String> NAME = STRING.checked(name -> FormatName.checkName(name, name));
    private static final Codec<Long> SIZE_LIMIT = Codec.LONG.checked(PeerCodecs::checkSizeLimit);
    private static final Codec<Optional<Envelope>> MESSAGE = MessageCodecs.ENVELOPE.optional();
    private static final Codec<Optional<MessageClass>> CLASS = MessageCodecs.MESSAGE_CLASS.optional();
    private static final Codec<Integer> INDEX = new Codec<>(ByteBuf::writeInt, PeerCodecs::readCount);
    private static final Codec<List<Transfer>> TRANSFERS =
            new Codec<>(PeerCodecs::writeTransfer, PeerCodecs::readTransfer).list(TransferBatch.MAX_TRANSFERS);

    static final Codec<Identity> IDENTITY = Codec.record(f -> new Identity(
            f.next(NAME, Identity::name),
            f.next(GUID, Identity::id),
            f.next(GUID, Identity::incarnation),
            f.next(SIZE_LIMIT, Identity::maxMessageBytes)));

    static final Codec<TransferBatch> BATCH = Codec.<TransferBatch>record(f -> new TransferBatch(
                    f.next(GUID, TransferBatch::stream),
                    f.next(Codec.LONG, TransferBatch::number),
                    f.next(TRANSFERS, TransferBatch::transfers)))
            .shiftedBy(TransferBatch::shifted);

    private static final Codec<Rejection> REJECTION = Codec.record(f -> new Rejection(
            f.next(INDEX, Rejection::index),
            f.next(CLASS, rejection -> Optional.ofNullable(rejection.messageClass()))
                    .orElse(null),
            f.next(STRING, Rejection::reason)));

    static final Codec<List<Rejection>> REJECTIONS = REJECTION.list(TransferBatch.MAX_TRANSFERS);

    private PeerCodecs() {}

    private static long checkSizeLimit(long bytes) {
        if (bytes <= 0 || bytes > Frames.MAX_ANSWER_BYTES) {
            throw new IllegalArgumentException("A message cannot be limited to " + bytes + " bytes.");
        }
        return bytes;
    }

    private static void writeTransfer(ByteBuf out, Transfer transfer) {
        out.writeInt(transfer.index());
        STRING.write(out, transfer.destination());
        MESSAGE.write(out, Optional.ofNullable(transfer.message()));
        out.writeInt(transfer.size());
        MessageCodecs.DELIVERY.write(out, transfer.delivery());
        out.writeBoolean(transfer.transactional());
        out.writeBoolean(transfer.firstInTransaction()).writeBoolean(transfer.lastInTransaction());
        out.writeInt(transfer.hops()).writeShort(transfer.basePriority());
    }

    private static Transfer readTransfer(ByteBuf in) {
        return new Transfer(
                readCount(in),
                STRING.read(in),
                readMessage(in),
                readCount(in),
                MessageCodecs.DELIVERY.read(in),
                in.readBoolean(),
                in.readBoolean(),
                in.readBoolean(),
                readCount(in),
                in.readShort());
    }

    /** Leaves a malformed message out. Refusing its whole batch would block the link, which only sends it again. */
    private static @Nullable Envelope readMessage(ByteBuf in) {
        try {
            return MESSAGE.read(in).orElse(null);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    private static int readCount(ByteBuf in) {
        int count = in.readInt();
        if (count < 0) {
            throw new IllegalArgumentException("An index, a size or a count cannot be " + count + ".");
        }
        return count;
    }
}
