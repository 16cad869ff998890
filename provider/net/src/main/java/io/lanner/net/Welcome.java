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
    private static final Codec<List<Long>> TICKETS = Codec.LONG.list();

    static final Codec<Welcome> CODEC = new Codec<>(
            (out, welcome) -> {
                PeerCodecs.IDENTITY.write(out, welcome.manager);
                TICKETS.write(out, welcome.receipts);
                out.writeLong(welcome.steadyNs);
            },
            in -> new Welcome(PeerCodecs.IDENTITY.read(in), TICKETS.read(in), in.readLong()));
}
