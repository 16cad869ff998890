package io.lanner.selector;

import java.lang.reflect.Field;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The comparison operators. With an unknown they give unknown, and between unlike types false. */
enum Comparison {
    EQUAL("="),
    UNEQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    private record Test(Expression left, Comparison comparison, Expression right) implements Expression {
        @Override
        public @Nullable Object evaluate(Selector.Fields fields, StepBudget budget) {
            Object a = left.evaluate(fields, budget);
            Object b = right.evaluate(fields, budget);
            int chars = a instanceof String x && b instanceof String y && x.length() == y.length() ? x.length() : 0;
            budget.charge(OPERATOR_STEPS + chars / CHARS_PER_STEP);
            return a == null || b == null ? null : (Object) comparison.holds(a, b);
        }

        @Override
        public @Nullable Set<String> requiredValues(String field) {
            Field wanted = new Field(field);
            Expression other = left.equals(wanted) ? right : right.equals(wanted) ? left : null;
            return comparison == EQUAL && other instanceof Constant constant && constant.value() instanceof String text
                    ? Set.of(text)
                    : null;
        }
    }

    final String symbol;

    Comparison(String symbol) {
        this.symbol = symbol;
    }

    /** Tells whether this applies to numbers only. */
    boolean isOrdering() {
        return this != EQUAL && this != UNEQUAL;
    }

    Expression of(Expression left, Expression right) {
        return new Test(left, this, right);
    }

    private boolean holds(Object a, Object b) {
        if (a instanceof Number x && b instanceof Number y) {
            Promotion type = Promotion.of(x, y);
            return type.isExact()
                    ? holds(Long.compare(x.longValue(), y.longValue()), 0)
                    : holds(type.widen(x), type.widen(y));
        }
        boolean alike = (a instanceof String && b instanceof String) || (a instanceof Boolean && b instanceof Boolean);
        return alike && !isOrdering() && a.equals(b) == (this == EQUAL);
    }

    private boolean holds(double x, double y) {
        return switch (this) {
            case EQUAL -> x == y;
            case UNEQUAL -> x != y;
            case LESS -> x < y;
            case AT_MOST -> x <= y;
            case GREATER -> x > y;
            case AT_LEAST -> x >= y;
        };
    }
}
