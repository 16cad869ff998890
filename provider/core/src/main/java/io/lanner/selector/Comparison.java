package io.lanner.selector;

/** The comparison operators. With an unknown they give unknown, and between unlike types false. */
enum Comparison {
    EQUAL("="),
    UNEQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    final String symbol;

    Comparison(String symbol) {
        this.symbol = symbol;
    }

    /** Tells whether this applies to numbers only. */
    boolean isOrdering() {
        return this != EQUAL && this != UNEQUAL;
    }

    Expression of(Expression left, Expression right) {
        return fields -> {
            Object a = left.evaluate(fields);
            Object b = right.evaluate(fields);
            return a == null || b == null ? null : (Object) holds(a, b);
        };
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
