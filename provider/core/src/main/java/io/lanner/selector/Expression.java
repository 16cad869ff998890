package io.lanner.selector;

import org.jspecify.annotations.Nullable;

/** A part of a selector. */
interface Expression {
    /** Returns the value, or null for SQL's unknown. */
    @Nullable
    Object evaluate(Selector.Fields fields);
}
