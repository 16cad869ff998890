package io.lanner.engine.record;

import io.lanner.api.MessageClass;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.UUID;

/**
 * The answer to the last batch in a peer's stream: {@code sender:16 stream:16 number:8 count:4 (index:4 class:4 reason:value)*}.
 * The class 0 stands for a message that was put off.
 */
public record AnswerRecord(UUID sender, UUID stream, long number, List<TransferBatch.Rejection> rejections)
        implements StoredRecord {
    static AnswerRecord read(Decoder in) {
        return new AnswerRecord(in.getUuid(), in.getUuid(), in.getLong(), in.getList(AnswerRecord::readRejection));
    }

    @Override
    public RecordType type() {
        return RecordType.ANSWER;
    }

    @Override
    public void write(Encoder out) {
        out.putUuid(sender).putUuid(stream).putLong(number).putList(rejections, rejection -> {
            MessageClass messageClass = rejection.messageClass();
            out.putInt(rejection.index())
                    .putInt(messageClass == null ? 0 : messageClass.code())
                    .putValue(rejection.reason());
        });
    }

    private static TransferBatch.Rejection readRejection(Decoder in) {
        int index = in.getInt();
        int code = in.getInt();
        return new TransferBatch.Rejection(index, code == 0 ? null : MessageClass.of(code), in.getString());
    }
}
