package io.lanner.jms.message;

import io.lanner.spi.message.Address;
import jakarta.jms.Topic;

/** A topic's name. Making one neither creates the topic nor checks that it exists. */
public class LannerTopic extends LannerDestination implements Topic {
    private static final long serialVersionUID = 1L;

    private final Address address;

    /**
     * Names a topic.
     *
     * @throws InvalidDestinationRuntimeException if the name is not valid
     */
    public LannerTopic(String name) {
        this(Errors.unchecked(() -> Destinations.parseTopic(name)));
    }

    LannerTopic(Address address) {
        this.address = address;
    }

    @Override
    protected final Address address() {
        return address;
    }

    @Override
    public final String getTopicName() {
        return address.name();
    }
}
