package io.lanner.it.benchmark.load;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** The messages that one receiver has had. Receivers share nothing until the audit. */
final class Receipts {
    private final Counts lowestAllowed;
    private final List<BitSet> seen;

    Receipts(int sequences) {
        lowestAllowed = new Counts(sequences);
        seen = Stream.generate(BitSet::new).limit(sequences).toList();
    }

    /** Throws if a sequence's numbers do not rise. They may skip those that other receivers had. */
    void add(int sequence, int number) {
        if (number < lowestAllowed.get(sequence)) {
            throw fault(sequence, number, seen.get(sequence).get(number) ? "came twice" : "came out of order");
        }
        lowestAllowed.set(sequence, number + 1L);
        seen.get(sequence).set(number);
    }

    /** Throws unless the receivers together had each message that was sent once, and no other. */
    static void audit(List<Receipts> receivers, int sequences, IntToLongFunction sentInSequence) {
        for (int sequence = 0; sequence < sequences; sequence++) {
            BitSet all = union(receivers, sequence);
            long sent = sentInSequence.applyAsLong(sequence);
            if (all.nextClearBit(0) < sent) {
                throw fault(sequence, all.nextClearBit(0), "was lost");
            }
            if (all.length() > sent) {
                throw fault(sequence, all.length() - 1, "was never sent");
            }
        }
    }

    private static BitSet union(List<Receipts> receivers, int sequence) {
        BitSet all = new BitSet();
        for (Receipts receiver : receivers) {
            BitSet own = receiver.seen.get(sequence);
            if (all.intersects(own)) {
                all.and(own);
                throw fault(sequence, all.nextSetBit(0), "came twice");
            }
            all.or(own);
        }
        return all;
    }

    private static IllegalStateException fault(int sequence, int number, String what) {
        return new IllegalStateException("Message " + number + " of sequence " + sequence + " " + what);
    }
}
