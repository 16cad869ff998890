package io.lanner.ra;

import io.lanner.spi.message.Address;
import jakarta.jms.Queue;

/** The administered object for a queue. */
public final class AdministeredQueue extends AdministeredDestination implements Queue {
    private static final long serialVersionUID = 1L;

    public AdministeredQueue() {
        super(Address.Kind.QUEUE);
    }

    @Override
    public String getQueueName() {
        return getName();
    }
}
