package io.lanner.selector;

import java.util.List;
import java.util.function.Predicate;

/** SQL's three-valued logic. A value that is not a boolean counts as unknown. */
final class Logic {
    private Logic() {}

    static Expression and(List<Expression> operands) {
        return decidedBy(false, operands);
    }

    static Expression or(List<Expression> operands) {
        return decidedBy(true, operands);
    }

    static Expression not(Expression operand) {
        return fields -> operand.evaluate(fields) instanceof Boolean value ? (Object) !value : null;
    }

    /** Makes IN or LIKE, which no value but a string satisfies, negated or not. */
    static Expression stringTest(Expression field, Predicate<String> test, boolean negated) {
        return fields -> {
            Object value = field.evaluate(fields);
            return value == null ? null : (Object) (value instanceof String text && test.test(text) != negated);
        };
    }

    private static Expression decidedBy(boolean decisive, List<Expression> operands) {
        return fields -> {
            Boolean result = !decisive;
            for (Expression operand : operands) {
                if (!(operand.evaluate(fields) instanceof Boolean value)) {
                    result = null;
                } else if (value == decisive) {
                    return decisive;
                }
            }
            return result;
        };
    }
}
