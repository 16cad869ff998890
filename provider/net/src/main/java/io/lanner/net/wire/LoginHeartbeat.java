package io.lanner.net.wire;

/** The heartbeats by which a listener shows that a login still waits for its password's hash. */
public final class LoginHeartbeat {
    /** Well within {@link Frames#HANDSHAKE_TIME}, which each of them starts anew. */
    public static final long INTERVAL_MS = 2000;

    private LoginHeartbeat() {}

    public static void send(Wire wire) {
        wire.send(Frames.HEARTBEAT, Codec.LONG, System.nanoTime());
    }
}
