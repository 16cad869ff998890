package io.lanner.selector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, as in Java. An unknown operand gives unknown, and so does an exact division by zero. */
enum Arithmetic {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/");

    /** The result of computing with a string or a boolean. It is like no type, so every comparison with it is false. */
    private static final Object NOT_A_NUMBER = new Object();

    record Step(Arithmetic operator, Expression operand) {}

    final String symbol;

    Arithmetic(String symbol) {
        this.symbol = symbol;
    }

    static Expression chain(Expression first, List<Step> steps) {
        return (fields, budget) -> {
            Object value = first.evaluate(fields, budget);
            for (Step step : steps) {
                budget.charge(2 * Expression.OPERATOR_STEPS);
                value = step.operator().apply(value, step.operand().evaluate(fields, budget));
            }
            return value;
        };
    }

    static Expression signed(Expression operand, boolean negative) {
        Integer factor = negative ? -1 : 1;
        return (fields, budget) -> {
            budget.charge(2 * Expression.OPERATOR_STEPS);
            return MULTIPLY.apply(operand.evaluate(fields, budget), factor);
        };
    }

    private @Nullable Object apply(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return null;
        }
        if (!(a instanceof Number x && b instanceof Number y)) {
            return NOT_A_NUMBER;
        }
        Promotion type = Promotion.of(x, y);
        if (type.isExact() && this == DIVIDE && y.longValue() == 0) {
            return null;
        }
        // Computing in the wider type and narrowing gives the same result as computing in the narrow one.
        return switch (type) {
            case INT -> (Object) (int) exact(x.longValue(), y.longValue());
            case LONG -> (Object) exact(x.longValue(), y.longValue());
            case FLOAT -> (Object) (float) approximate(type.widen(x), type.widen(y));
            case DOUBLE -> (Object) approximate(type.widen(x), type.widen(y));
        };
    }

    private long exact(long x, long y) {
        return switch (this) {
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case DIVIDE -> x / y;
        };
    }

    private double approximate(double x, double y) {
        return switch (this) {
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case DIVIDE -> x / y;
        };
    }
}
