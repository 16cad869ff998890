package io.lanner.install.wildfly;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * WildFly's own tool, for one server. It connects to a running server. A stopped one is embedded in the tool's process,
 * which opens no port and starts no application.
 */
final class JBossCli {
    private static final int CONNECT_TIMEOUT_MS = 5000;

    private final String tool;
    private final WildFlyServer server;
    private final InstallRequest request;
    private final Workspace workspace;
    private final boolean running;

    JBossCli(WildFlyServer server, InstallRequest request, Workspace workspace) throws IOException {
        if (request.adminUser() != null || request.adminPasswordFile() != null) {
            throw new IOException("An admin user and password are for Payara. WildFly admits the user that it runs"
                    + " as, and needs no login while it is stopped.");
        }
        this.tool = Workspace.script(request.home(), "jboss-cli.sh", "jboss-cli.bat");
        this.server = server;
        this.request = request;
        this.workspace = workspace;
        this.running = server.visibleProcess().isPresent() || (server.hasStartupMarker() && isAdminPortOpen());
    }

    boolean isServerRunning() {
        return running;
    }

    /** Fails if the tool could not change this configuration, or would change another server's. */
    void checkAccess() throws IOException {
        Path file = server.configuration();
        if (running) {
            CliOperation read = CliOperation.of("/core-service=server-environment", "read-attribute")
                    .with("name", "config-file");
            Path inUse = Path.of(String.valueOf(ask(
                            "reach WildFly at " + controller() + " (give --admin-port, or stop it and try again)",
                            List.of(read))
                    .get(0)));
            if (!Files.exists(inUse) || !Files.isSameFile(inUse, file)) {
                throw new IOException("The WildFly at " + controller() + " runs " + inUse + ", not " + file
                        + ". Stop it, or correct --config or --admin-port.");
            }
            return;
        }
        String name = String.valueOf(file.getFileName());
        // The command that embeds a server takes no quotes and no path.
        if (!name.matches("[\\w.+-]+") || !file.equals(server.configurationNamed(name))) {
            throw new IOException("WildFly's tool cannot open " + file + ". Give --config a file's name in "
                    + server.base() + "/configuration, of letters, digits, dots and dashes.");
        }
    }

    void apply(CliBatch batch) throws IOException {
        run("change " + server.configuration(), batch.script());
    }

    /**
     * Returns the result of each operation, as texts, numbers, lists and maps.
     *
     * @param purpose completes "Cannot"
     */
    List<Object> ask(String purpose, List<CliOperation> operations) throws IOException {
        List<Path> answers = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (CliOperation operation : operations) {
            // Into a file, since the script and the JVM print notices too.
            Path answer = workspace.file("answer-" + answers.size());
            Files.deleteIfExists(answer);
            answers.add(answer);
            lines.add(operation + " > " + answer.getFileName());
        }
        try {
            run(purpose, lines);
        } catch (IOException e) {
            // The tool stops at a refusal, whose reason is then in the last of those files.
            Path last = answers.stream()
                    .filter(Files::exists)
                    .reduce((one, next) -> next)
                    .orElseThrow(() -> e);
            throw Workspace.failure(purpose, Files.readString(last));
        }
        List<Object> results = new ArrayList<>();
        for (Path answer : answers) {
            results.add(
                    Objects.requireNonNullElse(JSON.std.mapFrom(answer.toFile()).get("result"), ""));
        }
        return results;
    }

    /** Returns once the server is up again in one of WildFly's start modes. */
    void reload(String startMode) throws IOException {
        run("reload WildFly", List.of("reload --start-mode=" + startMode));
    }

    private void run(String purpose, List<String> commands) throws IOException {
        Path script = workspace.file("script.cli");
        // The tool's own validation would not know a subsystem that the same script adds. The server validates too.
        List<String> line = new ArrayList<>(
                List.of(tool, "--output-json", "--error-on-interact", "--no-operation-validation", "--file=" + script));
        List<String> lines = new ArrayList<>(commands);
        if (running) {
            line.addAll(
                    List.of("--connect", "--controller=" + controller(), "--timeout=" + Workspace.TIMEOUT.toMillis()));
        } else {
            line.add("-Djboss.server.base.dir=" + server.base());
            lines.add(
                    0, "embed-server --server-config=" + server.configuration().getFileName());
            lines.add("stop-embedded-server");
        }
        Files.write(script, lines);
        workspace.run(purpose, line, "JAVA_OPTS", server.visibleProcess());
    }

    private boolean isAdminPortOpen() throws IOException {
        InetSocketAddress address = new InetSocketAddress(server.adminHost(), port());
        try (Socket socket = new Socket()) {
            socket.connect(address, CONNECT_TIMEOUT_MS);
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    private String controller() throws IOException {
        String host = server.adminHost();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port();
    }

    private int port() throws IOException {
        return request.adminPort() != null ? request.adminPort() : server.adminPort();
    }
}
