package io.lanner.selector;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQL's three-valued logic. A value that is not a boolean counts as unknown. */
final class Logic {
    private record And(List<Expression> operands) implements Expression {
        @Override
        public @Nullable Object evaluate(Selector.Fields fields, StepBudget budget) {
            return decide(false, operands, fields, budget);
        }

        @Override
        public @Nullable Set<String> requiredValues(String field) {
            Set<String> fewest = null;
            for (Expression operand : operands) {
                Set<String> values = operand.requiredValues(field);
                if (values != null && (fewest == null || values.size() < fewest.size())) {
                    fewest = values;
                }
            }
            return fewest;
        }
    }

    private record Or(List<Expression> operands) implements Expression {
        @Override
        public @Nullable Object evaluate(Selector.Fields fields, StepBudget budget) {
            return decide(true, operands, fields, budget);
        }

        @Override
        public @Nullable Set<String> requiredValues(String field) {
            Set<String> all = new HashSet<>();
            for (Expression operand : operands) {
                Set<String> values = operand.requiredValues(field);
                if (values == null) {
                    return null;
                }
                all.addAll(values);
            }
            return all;
        }
    }

    /** No value but a string satisfies it, negated or not. The same goes for LIKE. */
    private record In(Expression operand, Set<String> strings, int longest, boolean negated) implements Expression {
        @Override
        public @Nullable Object evaluate(Selector.Fields fields, StepBudget budget) {
            Object value = operand.evaluate(fields, budget);
            return value == null ? null : (Object) (value instanceof String text && has(text, budget) != negated);
        }

        @Override
        public @Nullable Set<String> requiredValues(String field) {
            return !negated && operand.equals(new Field(field)) ? strings : null;
        }

        private boolean has(String text, StepBudget budget) {
            if (text.length() > longest) {
                return false;
            }
            budget.charge(OPERATOR_STEPS + text.length());
            return strings.contains(text);
        }
    }

    private Logic() {}

    static Expression and(List<Expression> operands) {
        return new And(operands);
    }

    static Expression or(List<Expression> operands) {
        return new Or(operands);
    }

    static Expression not(Expression operand) {
        return (fields, budget) -> {
            budget.charge(Expression.OPERATOR_STEPS);
            return operand.evaluate(fields, budget) instanceof Boolean value ? (Object) !value : null;
        };
    }

    static Expression in(Expression field, Set<String> strings, boolean negated) {
        return new In(
                field, strings, strings.stream().mapToInt(String::length).max().orElse(0), negated);
    }

    static Expression like(Expression field, LikePattern pattern, boolean negated) {
        return (fields, budget) -> {
            Object value = field.evaluate(fields, budget);
            return value == null
                    ? null
                    : (Object) (value instanceof String text && pattern.matches(text, budget) != negated);
        };
    }

    private static @Nullable Boolean decide(
            boolean decisive, List<Expression> operands, Selector.Fields fields, StepBudget budget) {
        Boolean result = !decisive;
        for (Expression operand : operands) {
            budget.charge(Expression.OPERATOR_STEPS);
            if (!(operand.evaluate(fields, budget) instanceof Boolean value)) {
                result = null;
            } else if (value == decisive) {
                return decisive;
            }
        }
        return result;
    }
}
