package io.lanner.engine.report;

import io.lanner.engine.queue.Queue;
import io.lanner.spi.message.Address;

/** Finds the queue that an acknowledgment or a receipt goes to, which may be an outgoing one. */
public interface ReportQueues {
    /**
     * Returns the queue, or refuses with the cause.
     *
     * @param anonymous whether a machine without a login has chosen the address
     */
    Queue getForReport(Address address, boolean anonymous);
}
