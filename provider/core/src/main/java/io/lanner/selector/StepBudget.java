package io.lanner.selector;

import java.util.function.BooleanSupplier;

/** Bounds the work of matching. A step is about as much work as comparing two characters. Not thread-safe. */
public final class StepBudget {
    /** Unwinds an evaluation, and so needs no stack trace. */
    static final class ExhaustedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ExhaustedException() {
            super(null, null, false, false);
        }
    }

    private final long steps;
    private final BooleanSupplier renews;
    private long limit;
    private long spent;

    public StepBudget(long steps) {
        this(steps, () -> false);
    }

    /** Makes one that asks, whenever its steps are spent, whether it may have as many again. */
    public StepBudget(long steps, BooleanSupplier renews) {
        this.steps = steps;
        this.renews = renews;
        this.limit = steps;
    }

    public long spent() {
        return spent;
    }

    /** Pays for work that is about to be done. */
    void charge(int more) {
        spent += more;
        if (spent > limit) {
            if (!renews.getAsBoolean()) {
                spent = limit;
                throw new ExhaustedException();
            }
            limit = spent + steps;
        }
    }
}
