package io.lanner.engine.delivery;

import io.lanner.engine.queue.KeptGroup;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueReader;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient;

/**
 * The message group that a reader kept when its client's connection was lost. Its consumer may still be at work on the last
 * message, so others wait for the next while a short cut lasts.
 */
public final class SuspendedGroup {
    private final EngineLock lock;
    private final EngineClock clock;
    private final Queue queue;
    private final ReaderSpec spec;
    private final KeptGroup group;
    private final Runnable dispatch;

    SuspendedGroup(EngineLock lock, EngineClock clock, QueueReader reader, Runnable dispatch) {
        this.lock = lock;
        this.clock = clock;
        this.queue = reader.queue();
        this.spec = reader.spec();
        this.group = reader.keptGroup().withLimit(RemoteClient.SHORT_CUT.toMillis());
        this.dispatch = dispatch;
        reader.keptGroup().passTo(group, lock, clock, dispatch);
    }

    /** Gives it to a new reader if that continues the lost one, and tells whether it has. */
    public boolean passTo(QueueReader reader) {
        boolean continues = reader.queue().equals(queue) && reader.spec().equals(spec);
        if (continues) {
            group.passTo(reader.keptGroup(), lock, clock, dispatch);
            group.close();
        }
        return continues;
    }

    public void release() {
        group.close();
        if (group.release()) {
            dispatch.run();
        }
    }
}
