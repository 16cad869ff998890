package io.lanner.net.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes key stores. Each is also the trust store for its own certificate. */
public final class KeyStores {
    public static final String PASSWORD = "store-secret";

    private KeyStores() {}

    /** Takes the certificate's host, as {@code ip:ADDRESS} or {@code dns:NAME}. */
    public static Path make(Path file, String host) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        Collections.addAll(command, "-genkeypair", "-keyalg", "EC", "-dname", "CN=" + file.getFileName());
        Collections.addAll(command, "-ext", "san=" + host, "-keystore", file.toString(), "-storepass", PASSWORD);
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
        return file;
    }
}
