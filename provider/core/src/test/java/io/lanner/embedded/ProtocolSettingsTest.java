package io.lanner.embedded;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.MessageQueueException;
import io.lanner.config.SettingsRegistry;
import io.lanner.protocol.Protocol;
import io.lanner.protocol.ProtocolContext;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The settings that a protocol declares for itself. */
class ProtocolSettingsTest {
    private record WithNumber(String name) implements Protocol {
        @Override
        public void declare(SettingsRegistry settings) {
            settings.simple(name, Integer::parseInt);
        }

        @Override
        public void listen(ProtocolContext context) {}
    }

    @Test
    void oneCannotTakeOverAnother() {
        assertThatThrownBy(() -> Settings.of(List.of(new WithNumber("quota")), List.of()))
                .isInstanceOf(MessageQueueException.class)
                .hasMessageContaining("quota is declared twice");
    }

    @Test
    void aValueThatItRefusesIsReportedWithTheSetting() {
        assertThatThrownBy(() -> Settings.of(List.of(new WithNumber("line.port")), List.of(Map.of("line.port", "abc"))))
                .isInstanceOf(MessageQueueException.class)
                .hasMessageContainingAll("line.port", "abc");
    }
}
