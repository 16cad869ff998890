package io.lanner.net.wire;

import io.lanner.spi.session.TransitAccount;
import io.lanner.spi.session.TransitAccount.Reservation;

/**
 * The turn that a client has asked for before it sends a large message. The message then waits in the client, where it holds up
 * none of the connection's other calls. Its wire's event loop owns it.
 */
final class AnnouncedFrame {
    private final Pace pace = new Pace();
    private Reservation reservation = Reservation.NONE;
    private long bytes;

    /** Reserves for a frame with a body of this size, in place of any earlier one. */
    Reservation reserve(int bodyBytes, TransitAccount account) {
        release();
        bytes = LargeFrame.cost(bodyBytes, TransitAccount.SMALL_BYTES);
        reservation = account.reserve(bytes);
        pace.restart(0);
        return reservation;
    }

    boolean exists() {
        return bytes != 0;
    }

    /** Returns the reservation for a frame that has begun to arrive. One that does not suit it would only be in its way. */
    Reservation take(long neededBytes, TransitAccount account) {
        if (neededBytes > bytes || reservation.granted().isCompletedExceptionally()) {
            release();
            return account.reserve(neededBytes);
        }
        Reservation taken = reservation;
        reservation = Reservation.NONE;
        bytes = 0;
        return taken;
    }

    /** Is called at each tick. A client that does not use its turn loses it. */
    void tick() {
        if (reservation.granted().isDone()) {
            pace.tick(0);
        }
        if (reservation.granted().isCompletedExceptionally() || pace.isStalled()) {
            reservation.forfeit();
            release();
        }
    }

    void release() {
        reservation.release();
        reservation = Reservation.NONE;
        bytes = 0;
    }
}
