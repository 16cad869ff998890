package io.lanner.engine.queue;

import io.lanner.api.OutgoingInfo;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.PeerTransport;

/** Where an outgoing queue's messages go. */
public interface QueueSink {
    PeerTransport.Traits traits();

    /** As {@link PeerTransport#prepare}. */
    Envelope prepare(Envelope message, boolean transactional);

    /** As {@link PeerTransport#check}. */
    void check(Envelope message, boolean transactional);

    /** Hears that the queue may have messages to send. */
    void changed();

    OutgoingInfo describe();
}
