package io.lanner.net;

import static io.lanner.net.Codec.GUID;
import static io.lanner.net.Codec.STRING;

import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.TransferBatch;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The types that queue managers pass to each other. */
final class PeerCodecs {
    static final Codec<Identity> IDENTITY = new Codec<>(PeerCodecs::writeIdentity, PeerCodecs::readIdentity);
    static final Codec<TransferBatch> SHIPMENT =
            new Codec<>(PeerCodecs::writeShipment, PeerCodecs::readShipment, TransferBatch::shifted);
    static final Codec<List<TransferBatch.Rejection>> REJECTIONS =
            new Codec<>(PeerCodecs::writeRejection, PeerCodecs::readRejection).list(TransferBatch.MAX_TRANSFERS);

    private static final Codec<List<TransferBatch.Transfer>> PARCELS =
            new Codec<>(PeerCodecs::writeParcel, PeerCodecs::readParcel).list(TransferBatch.MAX_TRANSFERS);
    private static final Codec<Optional<Envelope>> MESSAGE = MessageCodecs.ENVELOPE.optional();
    private static final Codec<Optional<MessageClass>> VERDICT = MessageCodecs.MESSAGE_CLASS.optional();

    private PeerCodecs() {}

    private static void writeIdentity(ByteBuf out, Identity identity) {
        STRING.write(out, identity.name());
        GUID.write(out, identity.id());
        GUID.write(out, identity.incarnation());
        out.writeLong(identity.maxMessageBytes());
    }

    private static Identity readIdentity(ByteBuf in) {
        String name = STRING.read(in);
        Identity identity = new Identity(FormatName.checkName(name, name), GUID.read(in), GUID.read(in), in.readLong());
        if (identity.maxMessageBytes() <= 0 || identity.maxMessageBytes() > Frames.MAX_ANSWER_BYTES) {
            throw new IllegalArgumentException(
                    "A message cannot be limited to " + identity.maxMessageBytes() + " bytes.");
        }
        return identity;
    }

    private static void writeShipment(ByteBuf out, TransferBatch shipment) {
        GUID.write(out, shipment.stream());
        out.writeLong(shipment.number());
        PARCELS.write(out, shipment.transfers());
    }

    private static TransferBatch readShipment(ByteBuf in) {
        return new TransferBatch(GUID.read(in), in.readLong(), PARCELS.read(in));
    }

    private static void writeParcel(ByteBuf out, TransferBatch.Transfer parcel) {
        out.writeInt(parcel.index());
        STRING.write(out, parcel.destination());
        MESSAGE.write(out, Optional.ofNullable(parcel.message()));
        out.writeInt(parcel.size());
        MessageCodecs.DELIVERY.write(out, parcel.delivery());
        out.writeBoolean(parcel.transactional());
        out.writeBoolean(parcel.firstInTransaction()).writeBoolean(parcel.lastInTransaction());
        out.writeInt(parcel.hops()).writeShort(parcel.basePriority());
    }

    private static TransferBatch.Transfer readParcel(ByteBuf in) {
        return new TransferBatch.Transfer(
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

    /** Leaves a malformed message out. Refusing its whole shipment would block the link, which only sends it again. */
    private static @Nullable Envelope readMessage(ByteBuf in) {
        try {
            return MESSAGE.read(in).orElse(null);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    private static void writeRejection(ByteBuf out, TransferBatch.Rejection rejection) {
        out.writeInt(rejection.index());
        VERDICT.write(out, Optional.ofNullable(rejection.messageClass()));
        STRING.write(out, rejection.reason());
    }

    private static TransferBatch.Rejection readRejection(ByteBuf in) {
        return new TransferBatch.Rejection(readCount(in), VERDICT.read(in).orElse(null), STRING.read(in));
    }

    private static int readCount(ByteBuf in) {
        int count = in.readInt();
        if (count < 0) {
            throw new IllegalArgumentException("An index, a size or a count cannot be " + count + ".");
        }
        return count;
    }
}
