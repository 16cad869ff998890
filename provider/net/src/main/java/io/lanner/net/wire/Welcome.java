package io.lanner.net.wire;

import io.lanner.spi.transfer.Identity;
import java.util.List;

/**
 * What a client learns when it is admitted.
 *
 * @param appliedRequests the ids of the unsettled requests that its earlier connections had applied
 * @param steadyNs a reading of the listener's steady clock
 */
public record Welcome(Identity manager, List<Long> appliedRequests, long steadyNs) {
    public static final Codec<Welcome> CODEC = Codec.record(f -> new Welcome(
            f.next(PeerCodecs.IDENTITY, Welcome::manager),
            f.next(Codec.LONG.list(), Welcome::appliedRequests),
            f.next(Codec.LONG, Welcome::steadyNs)));
}
