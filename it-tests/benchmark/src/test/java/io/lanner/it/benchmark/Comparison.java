package io.lanner.it.benchmark;

import io.lanner.it.benchmark.provider.Contender;

/** Lanner's rates on a row beside those of the peer with the highest median. */
record Comparison(Row row, Samples lanner, Contender bestPeer, Samples peer) {
    double ratio() {
        return lanner.median() / peer.median();
    }

    boolean reachesTarget() {
        return ratio() >= row.target();
    }
}
