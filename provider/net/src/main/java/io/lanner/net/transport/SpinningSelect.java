package io.lanner.net.transport;

import io.lanner.support.HeapReserve;
import io.lanner.support.Spinner;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/**
 * Has an event loop look for work for a moment before it sleeps. A call and its answer wake a loop four times
 * otherwise.
 */
final class SpinningSelect implements SelectStrategy {
    private final Spinner spinner = new Spinner();

    @Override
    public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
        // Netty ends a loop that runs out of memory, so it waits out a full heap here.
        HeapReserve.await();
        int ready = selectNow.get();
        if (ready > 0 || hasTasks) {
            spinner.succeeded();
            return ready;
        }
        return spinner.spin() ? CONTINUE : SELECT;
    }
}
