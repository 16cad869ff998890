package io.lanner.ra;

import io.lanner.spi.message.Address;
import java.util.Locale;

/** Which missing destinations a factory creates at first use, as the broker did whose place it has taken. */
enum AutoCreate {
    NONE,
    TOPICS,
    ALL;

    boolean covers(Address destination) {
        return this == ALL || (this == TOPICS && destination.isTopic());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
