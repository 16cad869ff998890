package io.lanner.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatNameTest {
    @ParameterizedTest
    @CsvSource({
        "'FormatName: orders', orders",
        "'FormatName: DIRECT=OS:host\\orders', DIRECT=OS:host\\orders",
        "'FormatName:FormatName:host\\orders', host\\orders",
        "'.\\private$\\ orders', orders",
        "'.\\private$\\ PUBLIC=x', .\\private$\\PUBLIC=x",
        "'orders ;poison', orders;poison",
        "'new orders', new orders"
    })
    void theShortestSpellingIsReadBackAsTheSameName(String text, String shortest) {
        FormatName name = FormatName.parse(text);

        assertThat(name).hasToString(shortest);
        assertThat(FormatName.parse(shortest)).isEqualTo(name);
    }
}
