package io.lanner.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatNameTest {
    @ParameterizedTest
    @CsvSource({
        "'FormatName: orders', orders",
        "'FormatName: DIRECT=OS:host\\orders', DIRECT=OS:host\\orders",
        "'FormatName:FormatName:host\\orders', host\\orders",
        "'.\\private$\\ orders', orders",
        "'.\\private$\\ PUBLIC=x', .\\private$\\PUBLIC=x",
        "'orders ;poison', orders;poison",
        "'new orders', new orders",
        "'FormatName:Direct=http://Win:80\\MSMQ\\PRIVATE$\\new orders', DIRECT=HTTP://Win/msmq/private$/new%20orders",
        "'DIRECT=HTTPS://[::1]:80/msmq/a%2fb?c=d+e', DIRECT=HTTPS://[::1]:80/msmq/a%2Fb?c=d%2Be"
    })
    void theShortestSpellingIsReadBackAsTheSameName(String text, String shortest) {
        FormatName name = FormatName.parse(text);

        assertThat(name).hasToString(shortest);
        assertThat(FormatName.parse(shortest)).isEqualTo(name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "win/orders",
                "win/msmq/private$",
                "win/msmq/private$/",
                "win:70000/msmq/a",
                "a@win/msmq/a",
                "win/msmq/100%"
            })
    void anHttpNameWithoutItsPartsIsRefused(String url) {
        assertThatThrownBy(() -> FormatName.parse("DIRECT=HTTP://" + url))
                .hasMessageContaining("HOST:PORT/msmq/private$/QUEUE");
    }
}
