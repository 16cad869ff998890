package io.lanner.it.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs lanner.jar on the JDK that {@code -Dlanner.otherJdk} names, or on the other supported one beside the build's. */
class OtherJdkIT {
    private static final int OTHER_VERSION = Runtime.version().feature() == 25 ? 17 : 25;

    @TempDir
    Path directory;

    private Path jdk;

    @BeforeEach
    void findJdk() throws IOException {
        String named = System.getProperty("lanner.otherJdk");
        jdk = named == null ? findBeside(Path.of(System.getProperty("java.home"))) : Path.of(named);
    }

    @Test
    void itStoresRestartsAndServes() throws Exception {
        String address = Jvm.listenIn(directory);
        run("queue", "create", "--data", "data", "orders");
        run("send", "--data", "data", "orders", "a hood");
        run("user", "add", "--data", "data", "shop");

        try (Jvm server = start("serve", "--data", "data")) {
            server.awaitOutput("is ready");
            String url = "lanner://" + address + "?user=shop&password=" + Jvm.PASSWORD;

            assertThat(run("receive", "--url", url, "orders")).isEqualTo("a hood");
            assertNoNewWarning(server);
        }
    }

    private String run(String... command) throws Exception {
        try (Jvm jvm = start(command)) {
            String printed = jvm.result();
            assertNoNewWarning(jvm);
            return printed;
        }
    }

    private Jvm start(String... command) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-jar", Built.COMMAND_LINE.toString()));
        arguments.addAll(List.of(command));
        return new Jvm(jdk, directory, arguments);
    }

    /** The manual tells of one warning, about Netty's use of Unsafe. */
    private static void assertNoNewWarning(Jvm jvm) throws IOException {
        assertThat(jvm.errors())
                .filteredOn(line -> line.startsWith("WARNING:"))
                .allMatch(line -> line.contains("sun.misc.Unsafe") || line.contains("maintainers of class io.netty"));
    }

    private static Path findBeside(Path home) throws IOException {
        try (Stream<Path> neighbours = Files.list(home.getParent())) {
            return neighbours
                    .filter(OtherJdkIT::isOtherVersion)
                    .findFirst()
                    .orElseGet(() -> abort("There is no JDK " + OTHER_VERSION + " beside " + home
                            + ". Name one with -Dlanner.otherJdk."));
        }
    }

    private static boolean isOtherVersion(Path home) {
        Path release = home.resolve("release");
        try {
            return Files.isReadable(release) && Files.readString(release).contains("JAVA_VERSION=\"" + OTHER_VERSION);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
