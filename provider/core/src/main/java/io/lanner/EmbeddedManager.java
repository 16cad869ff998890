package io.lanner;

import io.lanner.spi.session.Manager;

/** A hold on a queue manager that a {@link ManagerBuilder} has started. That runs until this and all that use it are closed. */
public final class EmbeddedManager implements AutoCloseable {
    private final String url;
    private final Manager manager;

    EmbeddedManager(String url, Manager manager) {
        this.url = url;
        this.manager = manager;
    }

    /** Returns the URL for connection factories and {@link Lanner#connect}. Parameters can follow it after a {@code ?}. */
    public String url() {
        return url;
    }

    @Override
    public void close() {
        manager.close();
    }
}
