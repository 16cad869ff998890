package io.lanner.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.QueueProperties;
import io.lanner.config.RemoteUrl;
import io.lanner.config.SettingForms;
import io.lanner.config.UrlParameters;
import io.lanner.engine.EngineSettings;
import io.lanner.engine.admission.Retention;
import io.lanner.spi.message.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings from the environment and from files of secrets. */
class EnvironmentTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"LANNER_MAX_MESSAGE_SIZE", "LANNER_MAXMESSAGESIZE", "LANNER_maxMessageSize"})
    void aVariablePrevailsOverTheFile(String variable) throws IOException {
        Files.writeString(directory.resolve("lanner.properties"), "maxMessageSize=1\nname=a");

        EngineSettings settings = read(Map.of(variable, " 2 ", "LANNER_NAME", "", "LANNER_PORT", "tcp://x"));

        assertThat(settings.maxMessageBytes()).isEqualTo(2048);
        assertThat(settings.name()).isEqualTo("a");
    }

    @Test
    void aVariableDeclaresAQueueUnderTheLongestPropertyThatFits() {
        EngineSettings settings = read(Map.of(
                "LANNER_QUEUE_NEW_ORDERS_JOURNAL_QUOTA", "5",
                "LANNER_queue.Order-Events.quota", "6",
                "LANNER_DEAD_LETTER_RETENTION", "7d",
                "LANNER_JOURNAL_RETENTION", "90 M"));

        assertThat(settings.destinations())
                .containsOnly(
                        Map.entry(Address.queue("new_orders"), QueueProperties.NONE.withJournalQuotaKb(5)),
                        Map.entry(Address.queue("order-events"), QueueProperties.NONE.withQuotaKb(6)));
        assertThat(settings.retention())
                .isEqualTo(new Retention(
                        Duration.ofDays(7).toMillis(), Duration.ofMinutes(90).toMillis()));
    }

    @Test
    void everySettingCanBeAVariable() {
        SettingForms forms = new SettingForms(Settings.forms());

        for (String form : Settings.forms()) {
            String variable =
                    "LANNER_" + form.replace("NAME", "b").replace('.', '_').toUpperCase(Locale.ROOT);
            assertThat(forms.ofVariable(variable).orElseThrow().form()).isEqualTo(form);
        }
    }

    @Test
    void aSecretComesFromAFileWithoutItsLineEnd() throws IOException {
        Files.writeString(directory.resolve("secret"), "\uFEFFhunter2 & more\r\n");
        Files.writeString(directory.resolve("url"), "lanner://c?user=a&passwordFile=secret\n");
        Files.writeString(
                directory.resolve("lanner.properties"), "tls.keyStore=a.p12\ntls.keyStorePasswordFile=secret");

        Settings settings = Settings.read(directory, Map.of("LANNER_PEER_C_URL_FILE", "url"), List.of());

        assertThat(settings.forEngine("a", true).topology().peers())
                .singleElement()
                .satisfies(peer -> assertThat(peer.hosts()).containsExactly("c"));
        String url = Files.readString(directory.resolve("url")).strip();
        assertThat(UrlParameters.of(url, RemoteUrl.PARAMETERS)
                        .credentials(directory)
                        .password())
                .isEqualTo("hunter2 & more");
        assertThat(settings.web(Optional.empty())
                        .orElseThrow()
                        .listening()
                        .keyStore()
                        .password())
                .isEqualTo("hunter2 & more");
    }

    @ParameterizedTest
    @CsvSource({
        "LANNER_QUOTA, lots, a whole number",
        "LANNER_QUOTA_FILE, missing, Cannot read",
        "LANNER_JOURNAL_RETENTION, 7, as in 7d",
        "LANNER_HTTP, 8080, Give the address too"
    })
    void aWrongVariableIsNamed(String variable, String value, String cause) {
        assertThatThrownBy(() -> read(Map.of(variable, value)))
                .hasMessageContainingAll("The environment variable " + variable, cause);
    }

    @Test
    void everySettingIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../../docs/configuration.md"));

        for (String form : Settings.forms()) {
            assertThat(manual).contains("`" + form.replaceFirst("^(queue|topic)\\.NAME\\.", "") + "`");
        }
        assertThat(manual)
                .contains(RemoteUrl.PARAMETERS.stream()
                        .map(name -> "`" + name + "`")
                        .toList());
    }

    private EngineSettings read(Map<String, String> environment) {
        Settings settings = Settings.read(directory, environment, List.of());
        return settings.forEngine(settings.managerName(), true);
    }
}
