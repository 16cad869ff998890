package io.lanner.it.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** WildFly with {@code standalone-full.xml} as shipped, which binds to loopback. Archives are dropped into a folder. */
final class WildFly extends AppServer {
    private static final int HTTP = 8080;
    private static final int MANAGEMENT = 9990;

    private final int offset = freeOffset(HTTP, 8443, MANAGEMENT, 3528, 3529, 4712, 4713);
    private final Path standalone = base.resolve("standalone");

    @Override
    public int httpPort() {
        return HTTP + offset;
    }

    @Override
    public void deploy(Path archive) throws IOException {
        Path staged = Files.copy(archive, base.resolve(archive.getFileName()));
        Files.move(staged, marker(archive, ""), StandardCopyOption.ATOMIC_MOVE);
        Path failed = marker(archive, ".failed");
        await().atMost(PATIENCE).until(() -> Files.exists(marker(archive, ".deployed")) || Files.exists(failed));
        if (Files.exists(failed)) {
            throw new IOException(Files.readString(failed));
        }
    }

    @Override
    public void undeploy(Path archive) throws IOException {
        Files.delete(marker(archive, ""));
        await().atMost(PATIENCE).until(() -> Files.exists(marker(archive, ".undeployed")));
        Files.delete(marker(archive, ".undeployed"));
    }

    @Override
    public void uninstallAdapter() throws IOException {
        undeploy(ADAPTER);
    }

    @Override
    public void redeployAdapter() throws IOException {
        uninstallAdapter();
        installAdapter();
    }

    @Override
    int adminPort() {
        return MANAGEMENT + offset;
    }

    @Override
    Path dataDirectory() {
        return standalone.resolve("data/lanner");
    }

    @Override
    void configure() throws IOException {
        copyTree(home.resolve("standalone"), standalone);
    }

    @Override
    public void installAdapter() throws IOException {
        deploy(ADAPTER);
    }

    @Override
    List<String> startCommand() {
        return List.of(
                script("bin/standalone.sh", "bin/standalone.bat"),
                "--server-config=standalone-full.xml",
                "-Djboss.server.base.dir=" + standalone,
                "-Djboss.socket.binding.port-offset=" + offset);
    }

    @Override
    String startedMarker() {
        return "WFLYSRV0025";
    }

    private Path marker(Path archive, String suffix) {
        return standalone.resolve("deployments").resolve(archive.getFileName() + suffix);
    }
}
