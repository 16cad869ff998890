package io.lanner.engine;

import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the messages that tell a sender what became of its own. Each is addressed to the queue that it is for. */
final class Acknowledgments {
    private static final String ORDER_LABEL = "QM Ordering Ack";

    /** By then its sender has posted again, and been sent another. */
    private static final long STREAM_RECEIPT_LIFE_MS = 600_000;

    private final Engine engine;
    private final MessageId.Source ids = new MessageId.Source();

    Acknowledgments(Engine engine) {
        this.engine = engine;
    }

    /** A negative one carries the body and the application's properties, so the message can be sent again. */
    Envelope of(Entry about, Envelope message, MessageClass messageClass) {
        Headers original = message.headers();
        boolean negative = messageClass.isNegative();
        Map<String, @Nullable Object> properties = original.properties();
        Address admin = MsmqProperties.adminQueue(properties).orElseThrow();
        properties
                .keySet()
                .removeIf(name -> !name.equals(MsmqProperties.LABEL)
                        && !name.equals(MsmqProperties.APP_SPECIFIC)
                        && (!negative || name.startsWith(MsmqProperties.PREFIX)));
        properties.put(MsmqProperties.CLASS, messageClass.code());
        // Of a name with several elements, the one that this is about.
        boolean asSenderNamedIt = about.queue.address.isTopic()
                || (about.hops() > 0 && original.destination().elements().size() == 1);
        long nowMs = engine.guard.nowMs();
        Headers headers = new Headers(
                ids.next(),
                original.priority(),
                0,
                nowMs,
                nowMs,
                negative ? original.bodyType() : BodyType.NONE,
                admin,
                asSenderNamedIt ? original.destination() : about.queue.parent.address,
                original.id().toString(),
                original.type(),
                properties);
        return Envelope.of(headers, negative ? message.body() : new byte[0]);
    }

    /** Tells the sender of an SRMP stream how far it has been stored. */
    Envelope streamReceipt(Address queue, StreamMark last) {
        Address named = engine.routes
                .site()
                .map(site -> Address.of(site.nameOf(FormatName.parse(queue.name()))))
                .orElse(queue);
        return toSenderOf(last, MessageClass.ORDER_ACK, named, null, engine.guard.nowMs() + STREAM_RECEIPT_LIFE_MS);
    }

    /** Tells it how one of its messages has left the queue. */
    Envelope finalReceipt(Envelope message, MessageClass messageClass) {
        Headers original = message.headers();
        StreamMark mark = StreamMark.in(original.properties()).orElseThrow();
        // Windows knows only these reasons, and would wait for ever after any other.
        MessageClass known = switch (messageClass) {
            case ACK_RECEIVE, NACK_Q_DELETED, NACK_Q_PURGED, NACK_RECEIVE_TIMEOUT -> messageClass;
            default -> MessageClass.NACK_PURGED;
        };
        return toSenderOf(mark, known, original.destination(), original.id().toString(), 0);
    }

    private Envelope toSenderOf(
            StreamMark mark, MessageClass messageClass, Address queue, @Nullable String about, long expiration) {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        properties.put(MsmqProperties.LABEL, ORDER_LABEL);
        properties.put(MsmqProperties.CLASS, messageClass.code());
        mark.putIn(properties);
        long nowMs = engine.guard.nowMs();
        Headers headers = new Headers(
                ids.next(),
                Headers.priorityFromMsmq(0),
                expiration,
                nowMs,
                nowMs,
                BodyType.NONE,
                mark.receiptQueue(),
                queue,
                about,
                null,
                properties);
        return Envelope.of(headers, new byte[0]);
    }
}
