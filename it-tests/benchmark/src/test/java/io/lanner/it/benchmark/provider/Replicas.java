package io.lanner.it.benchmark.provider;

import io.lanner.it.child.ChildJvm;
import java.util.List;

/** Brokers that keep copies of each other's messages, each in a JVM that ends with the one that launched it. */
public abstract class Replicas {
    /** Returns once each has caught up with the one that serves. */
    public static Replicas launch(RunSettings run, List<String> queues) throws Exception {
        return run.contender().provider().replicate(run, queues);
    }

    /** Returns clients' way to whichever serves. */
    public final Site site() {
        return new Site(factories());
    }

    /** Returns the process that serves clients. */
    public abstract ChildJvm leader();

    abstract Factories factories();
}
