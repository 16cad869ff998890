package io.lanner.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.protocol.Protocol;
import io.lanner.protocol.ProtocolContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ListenersTest {
    @Test
    void listenIsRefusedIfOnlyAnotherProtocolIsThere() {
        AtomicBoolean closed = new AtomicBoolean();
        Protocol another = new Protocol() {
            @Override
            public String name() {
                return "another";
            }

            @Override
            public void listen(ProtocolContext context) {
                context.add(() -> closed.set(true));
            }
        };
        Settings settings = Settings.of(List.of(another), List.of(Map.of("listen", "127.0.0.1:0")));

        assertThatThrownBy(() -> Listeners.open(settings, Optional.empty(), () -> null))
                .hasMessageContaining("need io.lanner:lanner-net");
        assertThat(closed).isTrue();
    }
}
