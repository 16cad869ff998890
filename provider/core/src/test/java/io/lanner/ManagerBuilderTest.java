package io.lanner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagerBuilderTest {
    @TempDir
    Path directory;

    @Test
    void aManagerInMemoryTakesSettingsOfAnyType() {
        try (EmbeddedManager manager = Lanner.inMemory("built")
                        .settings(Map.of("name", "shop", "queue.orders.maxDeliveries", 3, "queue.orders.journal", true))
                        .start();
                QueueManager client = Lanner.connect(manager.url())) {
            assertThat(client.info().name()).isEqualTo("shop");
            assertThat(client.refresh("orders").properties().maxDeliveries()).isEqualTo(3);
            assertThat(client.refresh("orders").properties().journal()).isTrue();
        }
    }

    @Test
    void itsSettingsPrevailOverTheFileAndAddToIt() throws IOException {
        Path data = Files.createDirectory(directory.resolve("100% & more"));
        Files.writeString(data.resolve("lanner.properties"), "name=filed\nqueue.orders.quota=5");

        try (EmbeddedManager manager = Lanner.embedded(data)
                        .settings(Map.of("name", "first"))
                        .settings(Map.of("name", "given"))
                        .start();
                QueueManager client = Lanner.connect(manager.url())) {
            assertThat(client.info().name()).isEqualTo("given");
            assertThat(client.refresh("orders").properties().quotaKb()).isEqualTo(5);
        }
    }

    @Test
    void itRunsUntilTheLastOfItsUsersIsClosed() {
        EmbeddedManager manager = Lanner.inMemory("shared")
                .settings(Map.of("queue.orders.quota", 5))
                .start();
        try (QueueManager client = Lanner.connect(manager.url())) {
            manager.close();

            assertThat(client.refresh("orders").properties().quotaKb()).isEqualTo(5);
            assertThatThrownBy(() -> Lanner.inMemory("shared").start()).hasMessageContaining("is running already");
        }
        Lanner.inMemory("shared").start().close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "qouta | 5 | The setting qouta: There is no such setting. The nearest is quota.",
                "quota | lots | The setting quota: ",
                "listen | 127.0.0.1:0 | need io.lanner:lanner-net",
                "peer.b.url | lanner://b?user=a&password=b | need io.lanner:lanner-net",
                "srmp | 127.0.0.1:0 | need io.lanner:lanner-net",
                "cluster | a@h:1,b@h:2,c@h:3 | only 'lanner.jar serve' runs a member"
            })
    void aWrongSettingIsNamedAndStartsNothing(String name, String value, String error) {
        assertThatThrownBy(() ->
                        Lanner.inMemory("wrong").settings(Map.of(name, value)).start())
                .isInstanceOf(MessageQueueException.class)
                .hasMessageContaining(error);

        Lanner.inMemory("wrong").start().close();
    }
}
