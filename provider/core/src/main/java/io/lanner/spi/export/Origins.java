package io.lanner.spi.export;

import io.lanner.api.DeadLetter;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import java.util.Optional;

/** Works out where a dead letter of format 1 came from. Its store or export has only a name. */
public final class Origins {
    private Origins() {}

    /** A subscription's name begins with its topic's, to which the message was sent. */
    public static DeadLetter.Origin ofFormat1(String name, Envelope message) {
        Address sentTo = message.headers().destination();
        String topic = sentTo.name() + ";";
        DeadLetter.Kind kind = DeadLetter.Kind.QUEUE;
        if (sentTo.isTopic() && name.regionMatches(true, 0, topic, 0, topic.length())) {
            kind = DeadLetter.Kind.DURABLE_SUBSCRIPTION;
        } else if (sentTo.isTemporary() && name.equals(sentTo.name())) {
            kind = DeadLetter.Kind.TEMPORARY_QUEUE;
        }
        return new DeadLetter.Origin(kind, name, Optional.empty());
    }
}
