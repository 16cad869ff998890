package io.lanner.selector;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses by recursive descent. Runs of one operator become lists, so only nesting uses the stack.
 *
 * <pre>
 * or         = and {OR and}
 * and        = not {AND not}
 * not        = NOT not | comparison
 * comparison = sum [comparator sum | [NOT] BETWEEN sum AND sum]
 *            | identifier ([NOT] IN (string {, string}) | [NOT] LIKE string [ESCAPE string] | IS [NOT] NULL)
 * sum        = product {(+ | -) product}
 * product    = signed {(* | /) signed}
 * signed     = (+ | -) signed | (or) | identifier | literal
 * </pre>
 */
final class Parser {
    /** What is known of a term before there is a message. A field can turn out to be anything. */
    private enum Type {
        CONDITION,
        NUMBER,
        STRING,
        FIELD
    }

    private record Term(Expression expression, Type type, int position) {}

    private final String text;
    private final Lexer lexer;
    private Token token;
    private int nesting;

    Parser(String text) {
        this.text = text;
        this.lexer = new Lexer(text);
        this.token = lexer.next();
    }

    Expression parse() {
        Expression condition = as(Type.CONDITION, or());
        if (token.type() != Token.Type.END) {
            throw error(token.position(), "expected AND, OR or the end");
        }
        return condition;
    }

    private Term or() {
        return logical("OR", this::and, Logic::or);
    }

    private Term and() {
        return logical("AND", this::not, Logic::and);
    }

    private Term logical(String keyword, Supplier<Term> operand, Function<List<Expression>, Expression> combine) {
        Term first = operand.get();
        if (!token.is(keyword)) {
            return first;
        }
        List<Expression> operands = new ArrayList<>(List.of(as(Type.CONDITION, first)));
        while (accept(keyword)) {
            operands.add(as(Type.CONDITION, operand.get()));
        }
        return new Term(combine.apply(operands), Type.CONDITION, first.position());
    }

    private Term not() {
        int position = token.position();
        return accept("NOT")
                ? new Term(Logic.not(as(Type.CONDITION, nested(this::not))), Type.CONDITION, position)
                : comparison();
    }

    private Term comparison() {
        Term left = sum();
        Expression test = test(left);
        return test == null ? left : new Term(test, Type.CONDITION, left.position());
    }

    private @Nullable Expression test(Term left) {
        for (Comparison comparison : Comparison.values()) {
            if (accept(comparison.symbol)) {
                return compare(left, comparison, sum());
            }
        }
        if (accept("IS")) {
            boolean negated = accept("NOT");
            expect("NULL");
            Expression field = field(left, "IS NULL");
            return (fields, budget) -> (field.evaluate(fields, budget) == null) != negated;
        }
        boolean negated = accept("NOT");
        if (accept("BETWEEN")) {
            return between(left, negated);
        }
        if (accept("IN")) {
            return Logic.in(field(left, "IN"), strings(), negated);
        }
        if (accept("LIKE")) {
            return Logic.like(field(left, "LIKE"), pattern(), negated);
        }
        if (negated) {
            throw error(token.position(), "expected BETWEEN, IN or LIKE");
        }
        return null;
    }

    private Expression compare(Term left, Comparison comparison, Term right) {
        if (comparison.isOrdering()) {
            return comparison.of(as(Type.NUMBER, left), as(Type.NUMBER, right));
        }
        return comparison.of(
                left.expression(), left.type() == Type.FIELD ? right.expression() : as(left.type(), right));
    }

    private Expression between(Term value, boolean negated) {
        Term low = sum();
        expect("AND");
        Term high = sum();
        return negated
                ? Logic.or(List.of(compare(value, Comparison.LESS, low), compare(value, Comparison.GREATER, high)))
                : Logic.and(
                        List.of(compare(value, Comparison.AT_LEAST, low), compare(value, Comparison.AT_MOST, high)));
    }

    private Set<String> strings() {
        Set<String> strings = new HashSet<>();
        expect("(");
        do {
            strings.add(string());
        } while (accept(","));
        expect(")");
        return strings;
    }

    private LikePattern pattern() {
        int position = token.position();
        String pattern = string();
        String escape = accept("ESCAPE") ? string() : null;
        try {
            return new LikePattern(pattern, escape);
        } catch (IllegalArgumentException e) {
            throw error(position, String.valueOf(e.getMessage()));
        }
    }

    private Term sum() {
        return arithmetic(this::product, Arithmetic.ADD, Arithmetic.SUBTRACT);
    }

    private Term product() {
        return arithmetic(this::signed, Arithmetic.MULTIPLY, Arithmetic.DIVIDE);
    }

    private Term arithmetic(Supplier<Term> operand, Arithmetic one, Arithmetic other) {
        Term first = operand.get();
        List<Arithmetic.Step> steps = new ArrayList<>();
        while (token.is(one.symbol) || token.is(other.symbol)) {
            Arithmetic operator = advance().is(one.symbol) ? one : other;
            steps.add(new Arithmetic.Step(operator, as(Type.NUMBER, operand.get())));
        }
        return steps.isEmpty()
                ? first
                : new Term(Arithmetic.chain(as(Type.NUMBER, first), steps), Type.NUMBER, first.position());
    }

    private Term signed() {
        if (!token.is("+") && !token.is("-")) {
            return primary();
        }
        Token sign = advance();
        if (token.type() == Token.Type.NUMBER) {
            // Read together, because the lowest long has no positive twin.
            return number(advance(), sign.is("-"));
        }
        return new Term(
                Arithmetic.signed(as(Type.NUMBER, nested(this::signed)), sign.is("-")), Type.NUMBER, sign.position());
    }

    private Term primary() {
        Token word = advance();
        String value = word.text();
        if (word.is("(")) {
            Term inner = nested(this::or);
            expect(")");
            return inner;
        }
        if (word.is("TRUE") || word.is("FALSE")) {
            return constant(word.is("TRUE"), Type.CONDITION, word);
        }
        return switch (word.type()) {
            case IDENTIFIER -> new Term(new Expression.Field(value), Type.FIELD, word.position());
            case STRING -> constant(value, Type.STRING, word);
            case NUMBER -> number(word, false);
            default ->
                throw error(
                        word.position(),
                        word.is("NULL") ? "write IS NULL or IS NOT NULL" : "expected a name, a string, a number or (");
        };
    }

    private Term number(Token word, boolean negative) {
        try {
            return constant(NumberLiteral.parse(word.text(), negative), Type.NUMBER, word);
        } catch (NumberFormatException e) {
            throw error(word.position(), "this number is malformed or out of range");
        }
    }

    private static Term constant(Object value, Type type, Token word) {
        return new Term(new Expression.Constant(value), type, word.position());
    }

    private Term nested(Supplier<Term> inner) {
        if (++nesting > Selector.MAX_NESTING) {
            throw error(token.position(), "it is nested more than " + Selector.MAX_NESTING + " deep");
        }
        Term term = inner.get();
        nesting--;
        return term;
    }

    private Expression as(Type type, Term term) {
        if (term.type() != type && term.type() != Type.FIELD) {
            String problem = "expected a " + type + ", not a " + term.type();
            throw error(term.position(), problem.toLowerCase(Locale.ROOT));
        }
        return term.expression();
    }

    private Expression field(Term term, String operator) {
        if (term.type() != Type.FIELD) {
            throw error(term.position(), operator + " needs the name of a header or property before it");
        }
        return term.expression();
    }

    private String string() {
        if (token.type() != Token.Type.STRING) {
            throw error(token.position(), "expected a string in single quotes");
        }
        return advance().text();
    }

    private void expect(String keywordOrSymbol) {
        if (!accept(keywordOrSymbol)) {
            throw error(token.position(), "expected " + keywordOrSymbol);
        }
    }

    private boolean accept(String keywordOrSymbol) {
        boolean found = token.is(keywordOrSymbol);
        if (found) {
            advance();
        }
        return found;
    }

    private Token advance() {
        Token current = token;
        token = lexer.next();
        return current;
    }

    private SelectorException error(int position, String problem) {
        return SelectorException.at(text, position, problem);
    }
}
