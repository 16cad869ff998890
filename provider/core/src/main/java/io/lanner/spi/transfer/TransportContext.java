package io.lanner.spi.transfer;

import io.lanner.api.FormatName;
import io.lanner.spi.message.Address;
import java.util.Optional;

/** What a {@link PeerTransport} may ask of its queue manager. The questions about queues need the manager's lock. */
public interface TransportContext {
    EngineExecutor executor();

    Identity identity();

    /** Returns the beginning of the URLs that the manager's own queues have, if they have any. */
    Optional<HttpSite> site();

    boolean isHere(FormatName name);

    /** Returns the path of the queue that a name means, or of its parent, as far as that can be told. */
    Address pathOf(Address name);

    /** Tells whether a queue here takes messages that come through an {@link Inbound} with this access. */
    boolean isOpen(Address queue, Inbound.Access access);

    /** Returns the URL of a queue on a peer whose queues have URLs. */
    Optional<FormatName> urlOf(FormatName remote);
}
