package io.lanner.engine.selection;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.selector.MessageFields;
import io.lanner.selector.Selector;
import io.lanner.selector.StepBudget;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Decides where selectors run. One hold of the lock has about a millisecond for all of them. What is too costly for that goes to a
 * worker, and what keeps that busy for long goes to a second one, so that only its like wait behind it. Each worker has one
 * message in the heap at a time.
 */
public final class SelectorScheduler {
    /** About a millisecond. */
    public static final int STEPS_PER_HOLD = 1 << 19;

    private static final int STEPS_PER_MATCH = STEPS_PER_HOLD / 8;
    private static final int MAX_DECODING_STEPS = STEPS_PER_HOLD / 2;

    /** What a match costs before its first term. */
    private static final int STEPS_TO_BEGIN = 16;

    /** After so many, a worker asks whether the result is still wanted. */
    private static final int STEPS_PER_SLICE = 8 * STEPS_PER_HOLD;

    private static final int SLICES_ON_FIRST_WORKER = 8;
    private static final int MAX_CHARS_PARSED_IN_PLACE = 2048;

    private final EngineLock lock;
    private final FairWorker firstWorker = new FairWorker("selectors");
    private final FairWorker secondWorker = new FairWorker("slow-selectors");

    /** The hold of the lock in which the steps were spent. */
    private long hold;

    private long spentSteps;

    public SelectorScheduler(EngineLock lock) {
        this.lock = lock;
    }

    public EngineLock lock() {
        return lock;
    }

    /** Parses a selector for a caller that does not hold the lock, but may be an event loop. */
    public CompletableFuture<Selector> parse(Object owner, String text) {
        return text.length() <= MAX_CHARS_PARSED_IN_PLACE
                ? CompletableFuture.completedFuture(text).thenApply(Selector::parse)
                : CompletableFuture.supplyAsync(() -> Selector.parse(text), task -> firstWorker.execute(owner, task));
    }

    /** Returns the steps that selectors have spent in this hold of the lock. */
    public long spentSteps() {
        if (hold != lock.holds()) {
            hold = lock.holds();
            spentSteps = 0;
        }
        return spentSteps;
    }

    public void charge(long steps) {
        spentSteps = spentSteps() + steps;
    }

    /** Pays for decoding a message under the lock and returns true, unless that is too costly. */
    public boolean tryChargeDecoding(MessageFields fields) {
        boolean isCheap = fields.decodingSteps() <= MAX_DECODING_STEPS;
        charge(isCheap ? fields.decodingSteps() : 0);
        return isCheap;
    }

    /** Matches a message whose decoding has been paid for, unless that proves too costly for the lock. */
    public Selector.Verdict tryMatch(Selector selector, MessageFields fields) {
        StepBudget budget = new StepBudget(STEPS_PER_MATCH);
        Selector.Verdict verdict = selector.match(fields, budget);
        charge(STEPS_TO_BEGIN + budget.spent());
        return verdict;
    }

    /**
     * Has a worker match one message, and returns the indexes of the selectors that select it. The worker calls both functions
     * without the lock.
     *
     * @param owner whom it is for, since owners take turns
     * @param isWanted tells whether the selector with an index still matters. One that does not selects nothing.
     */
    public CompletableFuture<BitSet> matchOnWorker(
            Object owner, Supplier<MessageFields> load, List<Selector> selectors, IntPredicate isWanted) {
        Job job = new Job(owner, load, selectors, isWanted);
        firstWorker.execute(owner, () -> job.run(SLICES_ON_FIRST_WORKER));
        return job.result;
    }

    private final class Job {
        private final Object owner;
        private final Supplier<MessageFields> load;
        private final List<Selector> selectors;
        private final IntPredicate isWanted;
        private final BitSet selected = new BitSet();
        private final CompletableFuture<BitSet> result = new CompletableFuture<>();
        private int next;
        private long slicesLeft;

        Job(Object owner, Supplier<MessageFields> load, List<Selector> selectors, IntPredicate isWanted) {
            this.owner = owner;
            this.load = load;
            this.selectors = selectors;
            this.isWanted = isWanted;
        }

        void run(long slices) {
            slicesLeft = slices;
            try {
                if (matchRest()) {
                    result.complete(selected);
                } else {
                    secondWorker.execute(owner, () -> run(Long.MAX_VALUE));
                }
            } catch (OutOfMemoryError e) {
                result.completeExceptionally(new MessageQueueException(
                        ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                        "The heap has no room to decode a message's properties for a selector. Raise the heap.",
                        e));
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        }

        /** Tells whether it has finished within its slices. */
        private boolean matchRest() {
            while (next < selectors.size() && !isWanted.test(next)) {
                next++;
            }
            if (next == selectors.size()) {
                return true;
            }
            MessageFields fields = load.get();
            StepBudget budget = new StepBudget(STEPS_PER_SLICE, () -> --slicesLeft > 0 && isWanted.test(next));
            for (; next < selectors.size(); next++) {
                Selector.Verdict verdict = selectors.get(next).match(fields, budget);
                if (verdict == Selector.Verdict.UNDECIDED && slicesLeft == 0) {
                    return false;
                }
                selected.set(next, verdict == Selector.Verdict.SELECTED);
            }
            return true;
        }
    }
}
