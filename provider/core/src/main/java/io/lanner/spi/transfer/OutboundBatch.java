package io.lanner.spi.transfer;

import io.lanner.spi.message.Address;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The messages that a {@link PeerTransport} is to send together. Its calls need the manager's lock. */
public interface OutboundBatch {
    /** Returns the time when it was made, in microseconds, or a little more. It rises with each batch of a bridge. */
    long number();

    /** Returns the id of its record, which is never used again and outlasts a restart, or 0 if all its messages are express. */
    long recordId();

    /** Returns the destination of its first message. */
    Address destination();

    Set<Integer> indexes();

    boolean hasTransactional();

    /** Tells whether an earlier run of this queue manager may have sent it. */
    boolean mayBeRepeat();

    /** Tells whether its messages may be from an earlier run, when another transport may have prepared them. */
    boolean needsCheck();

    /**
     * Returns what reads its messages, which must be called without the lock.
     *
     * @param spelling gives a destination's name as the next hop understands it
     * @param maxMessageBytes above which a message is left out
     * @param byCurrentClock whether {@link #clockStepMs} is applied to each
     */
    Supplier<TransferBatch> loader(UnaryOperator<Address> spelling, long maxMessageBytes, boolean byCurrentClock);

    /** Returns how far the wall clock has been set forward since one of its messages was sent. */
    long clockStepMs(int index);
}
