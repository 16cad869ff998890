package io.lanner.jmx;

import io.lanner.spi.admin.Admin;
import io.lanner.spi.admin.QueueStatus;
import java.time.Duration;

/** Asks the queue manager anew for each attribute. */
record QueueBean(Admin admin, String name) implements QueueMXBean {
    @Override
    public String getState() {
        return status().state().name();
    }

    @Override
    public long getMessages() {
        return status().counts().messages();
    }

    @Override
    public long getBytes() {
        return status().bytes();
    }

    @Override
    public long getQuotaBytes() {
        return status().quotaBytes().orElse(-1);
    }

    @Override
    public int getConsumers() {
        return status().consumers();
    }

    @Override
    public long getOldestAgeMillis() {
        return status().oldestAge(System.currentTimeMillis())
                .orElse(Duration.ZERO)
                .toMillis();
    }

    @Override
    public long getArrived() {
        return status().arrived();
    }

    @Override
    public long getReceived() {
        return status().departures().received();
    }

    @Override
    public long getExpired() {
        return status().departures().expired();
    }

    @Override
    public long getPurged() {
        return status().departures().purged();
    }

    @Override
    public long getDeadLettered() {
        return status().departures().deadLettered();
    }

    private QueueStatus status() {
        return Beans.await(admin.status(name));
    }
}
