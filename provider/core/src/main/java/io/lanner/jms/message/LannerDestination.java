package io.lanner.jms.message;

import io.lanner.spi.message.Address;
import io.lanner.spi.session.ManagerSession;
import jakarta.jms.Destination;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A queue or topic of Lanner's. Two are equal if they name the same one, in any letter case. */
public abstract class LannerDestination implements Destination, Serializable {
    private static final long serialVersionUID = 1L;

    protected LannerDestination() {}

    /** Returns what this names. */
    protected abstract Address address();

    /** Creates or changes the destination, if this is a definition of it and not only a name. Tells whether it is. */
    protected boolean declare(ManagerSession managerSession) {
        return false;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof LannerDestination that && address().equals(that.address());
    }

    @Override
    public final int hashCode() {
        return address().hashCode();
    }

    @Override
    public String toString() {
        return address().name();
    }
}
