package io.lanner.it.benchmark;

import io.lanner.it.benchmark.provider.Contender;

/** The peers' configurations that are worth trying on a kind of workload. */
enum Rivals {
    /** Without a provider there is nothing to compare. */
    NONE,
    /** The journal's settings cannot matter. */
    IN_MEMORY,
    ON_DISK,
    /** Classic's broker networks are not the same promise as a bridge with duplicate detection. */
    BRIDGES,
    /** WildFly has only Artemis, and no mapped journal for it. */
    BUILT_IN;

    boolean include(Contender peer) {
        return switch (this) {
            case NONE -> false;
            case IN_MEMORY ->
                peer == Contender.ARTEMIS || peer == Contender.CLASSIC || peer == Contender.CLASSIC_DIRECT;
            case ON_DISK -> true;
            case BRIDGES -> peer.name().startsWith(Contender.ARTEMIS.name());
            case BUILT_IN -> peer == Contender.ARTEMIS || peer == Contender.ARTEMIS_NIO_20;
        };
    }
}
