package io.lanner.it.others;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import io.lanner.it.server.PayaraMicro;
import io.lanner.it.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs on the JDK that {@code -Dlanner.otherJdk} names, or else on the build's or one beside it that is new enough. */
class PayaraMicro7IT extends ExampleOnServer {
    private static final int OLDEST_JDK = 21;
    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    private final PayaraMicro micro = new PayaraMicro(TARGET.resolve("payara-micro.jar"), directory, port);
    private Path jdk;

    @Override
    void configure() throws IOException {
        String named = System.getProperty("lanner.otherJdk");
        jdk = named == null ? findJdk() : Path.of(named);
        micro.configure();
    }

    @Override
    ProcessBuilder command() {
        return micro.command(
                jdk, List.of(transactionManagerOption("java:appserver/TransactionManager")), "--rootdir", "root");
    }

    @Override
    void awaitExample(ServerProcess launched, boolean firstBoot) {
        launched.awaitOutput("ready in");
    }

    @Override
    Path dataDirectory() {
        return directory.resolve("root/lanner");
    }

    private static Path findJdk() throws IOException {
        try (Stream<Path> neighbours = Files.list(JDK.getParent())) {
            for (Path home : Stream.concat(Stream.of(JDK), neighbours.sorted()).toList()) {
                if (isNewEnough(home.resolve("release"))) {
                    return home;
                }
            }
        }
        String reason =
                "There is no JDK " + OLDEST_JDK + " or later beside " + JDK + ". Name one with -Dlanner.otherJdk.";
        return Boolean.parseBoolean(System.getenv("CI")) ? fail(reason) : abort(reason);
    }

    private static boolean isNewEnough(Path release) throws IOException {
        return Files.isReadable(release)
                && VERSION.matcher(Files.readString(release))
                        .results()
                        .anyMatch(version -> Integer.parseInt(version.group(1)) >= OLDEST_JDK);
    }
}
