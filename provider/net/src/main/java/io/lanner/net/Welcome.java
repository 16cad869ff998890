package io.lanner.net;

import io.lanner.spi.transfer.Identity;
import java.util.List;

/**
 * What a client learns when it is admitted.
 *
 * @param receipts the unsettled tickets that its earlier connections had applied
 * @param steadyNs a reading of the listener's steady clock
 */
record Welcome(Identity manager, List<Long> receipts, long steadyNs) {
    static final Codec<Welcome> CODEC = Codec.record(f -> new Welcome(
            f.next(PeerCodecs.IDENTITY, Welcome::manager),
            f.next(Codec.LONG.list(), Welcome::receipts),
            f.next(Codec.LONG, Welcome::steadyNs)));
}
