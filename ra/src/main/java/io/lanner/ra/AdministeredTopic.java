package io.lanner.ra;

import io.lanner.spi.message.Address;
import jakarta.jms.Topic;

/** The administered object for a topic. */
public final class AdministeredTopic extends AdministeredDestination implements Topic {
    private static final long serialVersionUID = 1L;

    public AdministeredTopic() {
        super(Address.Kind.TOPIC);
    }

    @Override
    public String getTopicName() {
        return getName();
    }
}
