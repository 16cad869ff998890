package io.lanner.selector;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A part of a selector. */
interface Expression {
    /** What an operator costs, apart from the length of its strings. */
    int OPERATOR_STEPS = 4;

    /** The JDK compares so many characters in one step. */
    int CHARS_PER_STEP = 8;

    /** A header or a property. */
    record Field(String name) implements Expression {
        @Override
        public @Nullable Object evaluate(Selector.Fields fields, StepBudget budget) {
            budget.charge(2 * OPERATOR_STEPS + name.length() / CHARS_PER_STEP);
            return fields.get(name);
        }
    }

    record Constant(Object value) implements Expression {
        @Override
        public Object evaluate(Selector.Fields fields, StepBudget budget) {
            return value;
        }
    }

    /** Returns the value, or null for SQL's unknown. */
    @Nullable
    Object evaluate(Selector.Fields fields, StepBudget budget);

    /** Returns strings of which a field must be one for this to be true, or null if it is not known to need any. */
    default @Nullable Set<String> requiredValues(String field) {
        return null;
    }
}
