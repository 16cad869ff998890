package io.lanner.api;

import java.time.Duration;
import java.time.Instant;

/**
 * An XA branch that is prepared, and whose transaction manager has not finished with it.
 *
 * @param xid its format id, global id and branch qualifier, the last two in hexadecimal, with colons between
 * @param sent how many messages a commit would add to queues
 * @param received how many messages a commit would remove
 * @param since when it was prepared, or decided by hand
 */
public record InDoubt(String xid, State state, int sent, int received, Instant since) {
    /** A branch that has been prepared for longer is waiting for recovery, and not merely for its commit. */
    public static final Duration USUAL_TIME = Duration.ofMinutes(1);

    /** Whether an operator has decided it. A decision is kept until the transaction manager has heard of it. */
    public enum State {
        PREPARED,
        HEURISTICALLY_COMMITTED,
        HEURISTICALLY_ROLLED_BACK
    }

    /** Tells whether it is still undecided after more than the usual time. */
    public boolean isOverdue(Instant now) {
        return state == State.PREPARED && since.plus(USUAL_TIME).isBefore(now);
    }
}
