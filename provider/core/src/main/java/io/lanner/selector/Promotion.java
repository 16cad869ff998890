package io.lanner.selector;

/** The type that Java's numeric promotion computes in. */
enum Promotion {
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    static Promotion of(Number left, Number right) {
        if (left instanceof Double || right instanceof Double) {
            return DOUBLE;
        }
        if (left instanceof Float || right instanceof Float) {
            return FLOAT;
        }
        return left instanceof Long || right instanceof Long ? LONG : INT;
    }

    boolean isExact() {
        return this == INT || this == LONG;
    }

    /** Returns an operand of an approximate operation. A double holds every float exactly. */
    double widen(Number operand) {
        return this == FLOAT ? operand.floatValue() : operand.doubleValue();
    }
}
