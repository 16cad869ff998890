package io.lanner.it.app;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects the XA calls that Lanner logs. */
public final class XaTrace extends Handler implements AutoCloseable {
    private final Logger logger = Logger.getLogger("io.lanner.jms.LannerXaResource");
    private final List<String> calls = new CopyOnWriteArrayList<>();

    public XaTrace() {
        logger.setLevel(Level.FINE);
        logger.addHandler(this);
    }

    public long count(String beginning) {
        return calls.stream().filter(call -> call.startsWith(beginning)).count();
    }

    @Override
    public void publish(LogRecord record) {
        calls.add(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setLevel(null);
    }
}
