package io.lanner.examples.msmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs each program, and checks what it prints. */
class ExamplesTest {
    @Test
    void callback() throws Exception {
        assertThat(linesOf(CallbackExample.class))
                .containsExactly("Received a glove", "Received a hood", "MQ_ERROR_IO_TIMEOUT");
    }

    @Test
    void event() throws Exception {
        assertThat(linesOf(EventExample.class)).containsExactly("Signalled: false", "Received a glove, EXPRESS");
    }

    @Test
    void completionPort() throws Exception {
        assertThat(linesOf(CompletionPortExample.class))
                .containsExactlyInAnyOrder(
                        "north received new prices", "south received new prices", "west received new prices");
    }

    @Test
    void notification() throws Exception {
        assertThat(linesOf(NotificationExample.class))
                .containsExactly("Arrived: urgent", "Arrived: ordinary", "ArrivedError: MQ_ERROR_IO_TIMEOUT");
    }

    @Test
    void quota() throws Exception {
        assertThat(linesOf(QuotaExample.class))
                .containsExactly(
                        "MQ_ERROR_INSUFFICIENT_RESOURCES", "NACK_Q_EXCEED_QUOTA for second", "The queue holds 1");
    }

    private static List<String> linesOf(Class<?> program) throws Exception {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            program.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } finally {
            System.setOut(original);
        }
        return printed.toString(UTF_8).lines().toList();
    }
}
