package io.lanner.cli.support;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Says how far long work has got, now and then. Work that is soon done says nothing. */
public final class Progress implements LongConsumer {
    private static final long INTERVAL_NS = SECONDS.toNanos(2);

    private final Consumer<String> out;
    private final LongFunction<String> wording;
    private long lastNs = System.nanoTime();
    private long count;

    Progress(Consumer<String> out, LongFunction<String> wording) {
        this.out = out;
        this.wording = wording;
    }

    /** Takes how much is done in all. */
    @Override
    public void accept(long done) {
        count = done;
        if (System.nanoTime() - lastNs > INTERVAL_NS) {
            lastNs = System.nanoTime();
            out.accept(wording.apply(done));
        }
    }

    public void add(long more) {
        accept(count + more);
    }

    public long count() {
        return count;
    }
}
