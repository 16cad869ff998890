package io.lanner.selector;

import static io.lanner.selector.SelectorTest.truth;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

/** Seeded comparisons of the selector language with Java itself. */
class SelectorPropertyTest {
    private static final List<String> TRUTHS = List.of("false", "unknown", "true");
    private static final Map<String, Object> FLAGS = Map.of("yes", true, "no", false);

    /** A condition with no more parentheses than it needs, and its truth as 0, 1 or 2. */
    private record Condition(String text, int truth, int precedence) {
        String atLeast(int wanted) {
            return precedence < wanted ? "(" + text + ")" : text;
        }
    }

    @Property(seed = "1")
    void logicIsThreeValuedWithTheUsualPrecedence(@ForAll("conditions") Condition condition) {
        assertThat(truth(condition.text(), FLAGS)).isEqualTo(TRUTHS.get(condition.truth()));
    }

    @Property(seed = "2")
    void arithmeticPromotesAsJavaDoes(
            @ForAll byte b, @ForAll int i, @ForAll long l, @ForAll float f, @ForAll double d) {
        Map<String, Object> results = new HashMap<>(Map.of(
                "b * i - i",
                b * i - i,
                "i * l + b",
                i * l + b,
                "l / 7 - -i",
                l / 7 - -i,
                "l + f * b",
                (float) l + f * b,
                "f / 3 + d",
                f / 3 + d));
        results.values().removeIf(result -> Double.isNaN(((Number) result).doubleValue()));

        results.forEach((expression, result) -> assertThat(truth(
                        expression + " = result", Map.of("b", b, "i", i, "l", l, "f", f, "d", d, "result", result)))
                .as(expression)
                .isEqualTo("true"));
        assertThat(truth("l < f", Map.of("l", l, "f", f))).isEqualTo(String.valueOf((float) l < f));
    }

    @Property(seed = "3")
    void aLiteralMeansWhatJavaPrinted(@ForAll long exact, @ForAll double approximate, @ForAll String text) {
        String selector = "exact = " + exact + " AND exact = 0x" + Long.toHexString(exact) + " AND approximate = "
                + approximate + " AND approximate = " + Double.toHexString(approximate) + " AND text = '"
                + text.replace("'", "''") + "'";

        assertThat(truth(selector, Map.of("exact", exact, "approximate", approximate, "text", text)))
                .isEqualTo("true");
    }

    @Property(seed = "4", tries = 5000)
    void likeAgreesWithARegularExpression(
            @ForAll @Chars({'a', 'b', '%', '_'}) @StringLength(max = 7) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 8) String letters) {
        // One letter stands for a character outside the basic plane.
        String value = letters.replace("b", "🦅");
        String like = pattern.replace("b", "🦅");
        boolean expected = value.matches(like.replace("_", ".").replace("%", ".*"));

        assertThat(truth("value LIKE '" + like + "'", Map.of("value", value))).isEqualTo(String.valueOf(expected));
    }

    @Property(seed = "6", tries = 3000)
    void likeWithLongPartsAgreesWithARegularExpression(@ForAll long seed) {
        Random random = new Random(seed);
        // The first two look alike to the bit-parallel search.
        List<String> letters = List.of("a", "!", "🦅");
        List<String> value = random.ints(random.nextInt(300), 0, 12)
                .mapToObj(i -> letters.get(i < 3 ? i : 0))
                .toList();
        int wildcards = random.nextInt(3);
        StringBuilder like = new StringBuilder();
        for (int i = 0; i < value.size(); i++) {
            if (random.nextInt(i == 0 ? 2 : 90) == 0) {
                like.append('%');
                i += random.nextInt(30);
            } else if (random.nextInt(200) == 0) {
                like.append(letters.get(random.nextInt(3)));
            } else {
                like.append(random.nextInt(10) < wildcards ? "_" : value.get(i));
            }
        }
        like.append(random.nextBoolean() ? "%" : "");
        String text = String.join("", value);
        boolean expected = text.matches(like.toString().replace("_", ".").replace("%", ".*"));

        assertThat(truth("value LIKE '" + like + "'", Map.of("value", text))).isEqualTo(String.valueOf(expected));
    }

    @Property(seed = "5", tries = 5000)
    void anyTextIsEitherRefusedOrEvaluates(@ForAll("tokenSoup") String text) {
        Throwable thrown = catchThrowable(
                () -> Selector.parse(text).matches(Map.<String, Object>of("n", 0, "s", "a", "yes", true)::get));

        assertThat(thrown == null || thrown instanceof SelectorException)
                .as(String.valueOf(thrown))
                .isTrue();
    }

    @Provide
    Arbitrary<Condition> conditions() {
        Arbitrary<Condition> leaves = Arbitraries.of(
                new Condition("no", 0, 3),
                new Condition("missing", 1, 3),
                new Condition("yes", 2, 3),
                new Condition("missing = 1", 1, 3),
                new Condition("1 < 2", 2, 3));
        return Arbitraries.recursive(
                () -> leaves,
                parts -> Arbitraries.oneOf(
                        leaves,
                        parts.map(a -> new Condition("NOT " + a.atLeast(2), 2 - a.truth(), 2)),
                        Combinators.combine(parts, parts)
                                .as((a, b) -> new Condition(
                                        a.atLeast(1) + " and " + b.atLeast(1), Math.min(a.truth(), b.truth()), 1)),
                        Combinators.combine(parts, parts)
                                .as((a, b) -> new Condition(
                                        a.text() + " OR " + b.text(), Math.max(a.truth(), b.truth()), 0))),
                1,
                4);
    }

    @Provide
    Arbitrary<String> tokenSoup() {
        return Arbitraries.of(
                        "n",
                        "s",
                        "yes",
                        " ",
                        " ",
                        "0",
                        "1",
                        "e",
                        "x",
                        ".",
                        "_",
                        "'",
                        "'a'",
                        "(",
                        ")",
                        ",",
                        "=",
                        "<",
                        "-",
                        "/",
                        " NOT ",
                        " AND ",
                        " IN ",
                        " LIKE ",
                        " IS ",
                        " NULL ",
                        " BETWEEN ",
                        " ESCAPE ")
                .list()
                .ofMaxSize(7)
                .map(tokens -> String.join("", tokens));
    }
}
