package io.lanner.examples.forwarding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageExampleTest {
    @Test
    void theOrderOutlivesTheOutage(@TempDir Path directory) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process example = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        OutageExample.class.getName(),
                        Integer.toString(port))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        assertThat(example.inputReader(UTF_8).lines())
                .containsExactly(
                        "The warehouse is down",
                        "The shop has sent an order, and restarts",
                        "1 WAITING for warehouse\\private$\\orders",
                        "The warehouse is back, and receives a leather hood");
        assertThat(example.waitFor()).isZero();
    }
}
