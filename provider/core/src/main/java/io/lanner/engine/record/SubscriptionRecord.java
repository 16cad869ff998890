package io.lanner.engine.record;

import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;

/** A durable subscription, under its queue's id: {@code topicId:8 clientId:value name:value shared:1 selector:value noLocal:1}. */
public record SubscriptionRecord(
        long topicId, String clientId, String name, boolean shared, String selector, boolean noLocal)
        implements StoredRecord {
    static SubscriptionRecord read(Decoder in) {
        return new SubscriptionRecord(
                in.getLong(), in.getString(), in.getString(), in.getByte() != 0, in.getString(), in.getByte() != 0);
    }

    @Override
    public RecordType type() {
        return RecordType.SUBSCRIPTION;
    }

    @Override
    public void write(Encoder out) {
        out.putLong(topicId)
                .putValue(clientId)
                .putValue(name)
                .putByte(shared ? 1 : 0)
                .putValue(selector)
                .putByte(noLocal ? 1 : 0);
    }
}
