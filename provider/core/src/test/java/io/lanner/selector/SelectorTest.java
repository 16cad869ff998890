package io.lanner.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final Map<String, Object> FIELDS = Map.of(
            "b",
            (byte) 5,
            "s",
            (short) 5,
            "i",
            5,
            "l",
            5L,
            "f",
            0.1f,
            "nan",
            Double.NaN,
            "text",
            "it's 100%",
            "größe",
            3,
            "flag",
            true,
            "big",
            Integer.MAX_VALUE);

    /** Evaluates to true, false or unknown, which only a negation tells apart. */
    static String truth(String selector, Map<String, Object> fields) {
        if (Selector.parse(selector).matches(fields::get)) {
            return "true";
        }
        return Selector.parse("NOT (" + selector + ")").matches(fields::get) ? "false" : "unknown";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            i = b AND b = i AND l = s AND l >= b      | true
            5 = missing                               | unknown
            i <> missing                              | unknown
            missing = alsoMissing                     | unknown
            missing + 1 > 0                           | unknown
            missing IS NULL AND i IS NOT NULL         | true
            missing IN ('a')                          | unknown
            missing NOT LIKE 'a'                      | unknown
            missing OR flag                           | true
            missing AND NOT flag                      | false
            text <> 5                                 | false
            text = 5                                  | false
            i NOT IN ('a') OR i NOT LIKE 'a'          | false
            text * 2 = 1                              | false
            text > text                               | false
            flag = TRUE and flag <> false             | true
            flag = 1                                  | false
            nan = nan OR nan > 1 OR nan <= 1          | false
            nan <> nan                                | true
            5 / 2 = 2 AND 5 / 2.0 = 2.5 AND -7/2 = -3 | true
            i / 0 = 1                                 | unknown
            i / 0.0 > 1e300                           | true
            big + big < 0 AND big + 1 > 0             | true
            f = 0.1f AND f <> 0.1 AND 5.0d = i        | true
            7. = 7E0 AND .5 = 5e-1 AND 0x1p1 = 2      | true
            0x1F = 31 AND 017 = 15 AND 0b11 = 3L      | true
            1_000 = 1000 AND 09.5 = 9.5               | true
            -9223372036854775808 < - - l              | true
            1 + 2 * 3 - 4 - 1 = 2                     | true
            i BETWEEN 5 AND 6 AND größe = 3           | true
            i NOT BETWEEN 6 AND missing               | true
            i BETWEEN 1 AND 9 OR FALSE AND FALSE      | true
            text IN ('a', 'it''s 100%')               | true
            text LIKE 'it_s%'                         | true
            text LIKE '%0!%' ESCAPE '!'               | true
            text LIKE '%1!%' ESCAPE '!'               | false
            text LIKE 'it.s.*'                        | false
            I = 5                                     | unknown
            """)
    void evaluatesAsTheSpecificationSays(String selector, String expected) {
        assertThat(truth(selector, FIELDS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            i = 5 AND                    | at its end
            i == 5                       | character 4
            i != 5                       | write <>
            text = "a"                   | single quotes
            text = 'a                    | no closing quote
            i % 2 = 1                    | not allowed
            text = 'a' + 'b'             | expected a number, not a string
            'a' < 'b'                    | expected a number
            i = NULL                     | IS NULL
            i + 1                        | expected a condition
            1 < i < 9                    | expected AND, OR or the end
            i IN (1, 2)                  | expected a string
            text IN ()                   | expected a string
            'a' LIKE 'a'                 | needs the name
            text LIKE 'a' ESCAPE 'ab'    | exactly one character
            text LIKE 'a!' ESCAPE '!'    | ends in its escape
            i = 9223372036854775808      | out of range
            i = 1e999                    | out of range
            i = 09                       | malformed
            i = 1_                       | malformed
            (i = 5                       | expected )
            like = 1                     | expected a name
            XPATH '/a'                   | expected AND, OR or the end
            """)
    void refusesWhatIsNotASelectorAndSaysWhy(String selector, String reason) {
        assertThatThrownBy(() -> Selector.parse(selector))
                .isInstanceOf(SelectorException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "NOT ", "- "})
    void nestingIsLimited(String opener) {
        assertThatThrownBy(() -> Selector.parse(opener.repeat(100_000) + "i"))
                .hasMessageContaining("nested more than 100");
    }

    @Test
    void longRunsAreNotNesting() {
        assertThat(truth("(".repeat(99) + "flag" + ")".repeat(99), FIELDS)).isEqualTo("true");
        assertThat(truth("i = 0 OR ".repeat(50_000) + "flag", FIELDS)).isEqualTo("true");
        assertThat(truth("1 + ".repeat(50_000) + "i = 50005", FIELDS)).isEqualTo("true");
        assertThatThrownBy(() -> Selector.parse("flag OR ".repeat(200_000))).hasMessageContaining("the limit is");
    }

    @Test
    void manyWildcardsDoNotBacktrackExponentially() {
        assertThat(truth("text LIKE '" + "%a".repeat(200) + "b'", Map.of("text", "a".repeat(5000))))
                .isEqualTo("false");
    }

    @Test
    void aLongLiteralIsFoundInStepsThatGrowWithTheSumOfTheLengths() {
        Selector selector = Selector.parse("p LIKE '%" + "a".repeat(5000) + "b%'");
        Selector.Fields fields = name -> "a".repeat(500_000);

        assertThat(selector.match(fields, new StepBudget(1_100_000))).isEqualTo(Selector.Verdict.REJECTED);
        assertThat(selector.match(fields, new StepBudget(100_000))).isEqualTo(Selector.Verdict.UNDECIDED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JMSCorrelationID <> 'a'",
                "NOT JMSCorrelationID = 'a'",
                "JMSCorrelationID NOT IN ('a')",
                "JMSCorrelationID = 'a' OR n = 1",
                "JMSCorrelationID = other",
                "JMSType = 'a'"
            })
    void oneThatCanSelectOtherIdsHasNoKey(String text) {
        assertThat(Selector.parse(text).key()).isNull();
    }
}
