package io.lanner.api;

/**
 * An XA branch that is prepared, and whose transaction manager has not finished with it.
 *
 * @param xid its format id, global id and branch qualifier, the last two in hexadecimal, with colons between
 * @param sent how many messages a commit would add to queues
 * @param received how many messages a commit would remove
 */
public record InDoubt(String xid, State state, int sent, int received) {
    /** Whether an operator has decided it. A decision is kept until the transaction manager has heard of it. */
    public enum State {
        PREPARED,
        HEURISTICALLY_COMMITTED,
        HEURISTICALLY_ROLLED_BACK
    }
}
