package io.lanner.it.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Payara Micro as the manual sets it up, in a directory that has {@code lanner.rar} and {@code orders.war}. */
public record PayaraMicro(Path jar, Path directory, int port) {
    private static final String PAGE = "docs/other-servers.md";
    private static final String LOOPBACK_ONLY = """
            set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=127.0.0.1
            """;

    public void configure() throws IOException {
        Files.writeString(directory.resolve("preboot"), Manual.blockAfter(PAGE, "the file `preboot`") + LOOPBACK_ONLY);
        Files.writeString(directory.resolve("postboot"), Manual.blockAfter(PAGE, "the file `postboot`"));
        Files.writeString(directory.resolve("web.xml"), Manual.blockAfter(PAGE, "This is `web.xml`"));
    }

    public ProcessBuilder command(Path jdk, List<String> jvmOptions, String... options) {
        List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
        command.addAll(AppServer.QUICK_START);
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-Djava.io.tmpdir=" + directory,
                "-Dh2.bindAddress=127.0.0.1",
                "-jar",
                jar.toAbsolutePath().toString(),
                "--disablephonehome",
                "--nohazelcast",
                "--port",
                Integer.toString(port),
                "--prebootcommandfile",
                "preboot",
                "--postbootcommandfile",
                "postboot"));
        command.addAll(List.of(options));
        return new ProcessBuilder(command).directory(directory.toFile());
    }
}
