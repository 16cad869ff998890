package io.lanner.api;

import java.util.Set;

/** An acknowledgment that a sender can ask for. It is a message to the sender's administration queue. */
public enum Acknowledge {
    POS_ARRIVAL(0x01),
    POS_RECEIVE(0x02),
    NEG_ARRIVAL(0x04),
    NEG_RECEIVE(0x08);

    public static final Set<Acknowledge> NACK_REACH_QUEUE = Set.of(NEG_ARRIVAL);
    public static final Set<Acknowledge> FULL_REACH_QUEUE = Set.of(POS_ARRIVAL, NEG_ARRIVAL);
    public static final Set<Acknowledge> NACK_RECEIVE = Set.of(NEG_ARRIVAL, NEG_RECEIVE);
    public static final Set<Acknowledge> FULL_RECEIVE = Set.of(POS_RECEIVE, NEG_ARRIVAL, NEG_RECEIVE);

    private final int flag;

    Acknowledge(int flag) {
        this.flag = flag;
    }

    /** Returns MSMQ's flag, which {@code JMS_MSMQ_Acknowledge} takes. */
    public int flag() {
        return flag;
    }
}
