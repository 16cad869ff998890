package io.lanner.spi.session;

/** An XA call that the queue manager refused. */
public final class BranchException extends RuntimeException {
    private final int xaCode;

    public BranchException(int xaCode, String message) {
        super(message);
        this.xaCode = xaCode;
    }

    /** Returns one of {@code XAException}'s error codes. */
    public int xaCode() {
        return xaCode;
    }
}
