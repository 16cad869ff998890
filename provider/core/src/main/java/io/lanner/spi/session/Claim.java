package io.lanner.spi.session;

/**
 * Which message a reader asks for.
 *
 * @param peek whether it only looks, and so reserves nothing
 * @param timeoutMs how long to wait for one; 0 for not at all
 */
public record Claim(boolean peek, Position position, long lookupId, long timeoutMs) {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final Claim NEXT_NOW = new Claim(false, Position.HEAD, 0, 0);
    private static final Claim NEXT_WHEN_IT_COMES = new Claim(false, Position.HEAD, 0, FOREVER);

    /** Where the message is. Each reader has a cursor of its own. */
    public enum Position {
        /** The first that the reader may have. */
        HEAD,
        CURSOR_CURRENT,
        CURSOR_NEXT,
        LOOKUP_CURRENT,
        LOOKUP_NEXT,
        LOOKUP_PREVIOUS,
        LOOKUP_FIRST,
        LOOKUP_LAST
    }

    /** Returns a consumer's claim to the next message. */
    public static Claim next(boolean wait) {
        return wait ? NEXT_WHEN_IT_COMES : NEXT_NOW;
    }
}
