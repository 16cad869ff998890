package io.lanner.jms.message;

import io.lanner.spi.message.Address;
import jakarta.jms.Queue;

/** A queue's name. Making one neither creates the queue nor checks that it exists. */
public class LannerQueue extends LannerDestination implements Queue {
    private static final long serialVersionUID = 1L;

    private final Address address;

    /**
     * Names a queue by its short name, path or format name.
     *
     * @throws InvalidDestinationRuntimeException if the name is not valid
     */
    public LannerQueue(String name) {
        this(Errors.unchecked(() -> Destinations.parseQueue(name)));
    }

    LannerQueue(Address address) {
        this.address = address;
    }

    @Override
    protected final Address address() {
        return address;
    }

    @Override
    public final String getQueueName() {
        return address.name();
    }
}
