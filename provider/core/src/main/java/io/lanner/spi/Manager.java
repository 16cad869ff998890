package io.lanner.spi;

/** A hold on a queue manager. An embedded one runs until its last hold is closed. */
public interface Manager extends AutoCloseable {
    Port connect();

    @Override
    void close();
}
