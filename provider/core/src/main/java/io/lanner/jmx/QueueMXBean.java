package io.lanner.jmx;

/**
 * A queue or a durable subscription, as {@code io.lanner:type=Queue,manager="DIRECTORY",name="NAME"}. Totals count from
 * the queue manager's start.
 */
public interface QueueMXBean {
    /** Returns {@code OK}, or a word for why its messages are not moving. */
    String getState();

    long getMessages();

    long getBytes();

    /** Returns its quota, or -1 if it has none. */
    long getQuotaBytes();

    int getConsumers();

    /** Returns the age of the message that has been ready longest, or 0 if none is ready. */
    long getOldestAgeMillis();

    long getArrived();

    long getReceived();

    long getExpired();

    long getPurged();

    long getDeadLettered();
}
