package io.lanner.it.benchmark.load;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** The messages that one receiver has had. Receivers share nothing until the audit. */
final class Receipts {
    private final Counts lowestAllowed;
    private final List<BitSet> seen;

    Receipts(int lanes) {
        lowestAllowed = new Counts(lanes);
        seen = Stream.generate(BitSet::new).limit(lanes).toList();
    }

    /** Throws if a lane's numbers do not rise. They may skip those that other receivers had. */
    void add(int lane, int number) {
        if (number < lowestAllowed.get(lane)) {
            throw fault(lane, number, seen.get(lane).get(number) ? "came twice" : "came out of order");
        }
        lowestAllowed.set(lane, number + 1L);
        seen.get(lane).set(number);
    }

    /** Throws unless the receivers together had each message that was sent once, and no other. */
    static void audit(List<Receipts> receivers, int lanes, IntToLongFunction sentInLane) {
        for (int lane = 0; lane < lanes; lane++) {
            BitSet all = union(receivers, lane);
            long sent = sentInLane.applyAsLong(lane);
            if (all.nextClearBit(0) < sent) {
                throw fault(lane, all.nextClearBit(0), "was lost");
            }
            if (all.length() > sent) {
                throw fault(lane, all.length() - 1, "was never sent");
            }
        }
    }

    private static BitSet union(List<Receipts> receivers, int lane) {
        BitSet all = new BitSet();
        for (Receipts receiver : receivers) {
            BitSet own = receiver.seen.get(lane);
            if (all.intersects(own)) {
                all.and(own);
                throw fault(lane, all.nextSetBit(0), "came twice");
            }
            all.or(own);
        }
        return all;
    }

    private static IllegalStateException fault(int lane, int number, String what) {
        return new IllegalStateException("Message " + number + " of lane " + lane + " " + what);
    }
}
