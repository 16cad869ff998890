package io.lanner.install.wildfly;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.install.common.Request;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** WildFly's own tool, for one server. It connects to a running server, and embeds a stopped one. */
final class JBossCli {
    private static final int CONNECT_TIMEOUT_MS = 5000;

    private final String tool;
    private final WildFlyServer server;
    private final Request request;
    private final Workspace workspace;

    JBossCli(Path home, WildFlyServer server, Request request, Workspace workspace) {
        this.tool = Workspace.script(home, "jboss-cli.sh", "jboss-cli.bat");
        this.server = server;
        this.request = request;
        this.workspace = workspace;
    }

    /** Makes any text one value in a command. */
    static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    boolean isAdminPortOpen() throws IOException {
        InetSocketAddress address = new InetSocketAddress(server.adminHost(), port());
        try (Socket socket = new Socket()) {
            socket.connect(address, CONNECT_TIMEOUT_MS);
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    /** Fails unless the admin port is this server's and it runs this configuration, so that no other is changed. */
    void checkIdentity() throws IOException {
        String printed = run(
                "reach WildFly at " + controller() + " (give --admin-port, or stop it and install again)",
                connection(),
                List.of("/core-service=server-environment:read-attribute(name=config-file)"));
        // The script and the JVM may print notices first.
        Object inUse = JSON.std.mapFrom(printed.substring(printed.indexOf("{"))).get("result");
        Path file = Path.of(String.valueOf(inUse));
        if (!Files.exists(file) || !Files.isSameFile(file, server.configuration())) {
            throw new IOException("The WildFly at " + controller() + " runs " + file + ", not " + server.configuration()
                    + ". Stop it, or correct --config or --admin-port.");
        }
    }

    /** Applies all of the commands or none. */
    void changeRunning(List<String> commands) throws IOException {
        run("change WildFly", connection(), batch(commands));
    }

    /** Does the same in the tool's own process, which opens no port and starts no application. */
    void changeStopped(List<String> commands) throws IOException {
        Path file = server.configuration();
        String name = String.valueOf(file.getFileName());
        // This command takes no quotes and no path.
        if (!name.matches("[\\w.+-]+") || !file.equals(server.configurationNamed(name))) {
            throw new IOException("WildFly's tool cannot open " + file + ". Give --config a file's name in "
                    + server.base() + "/configuration, of letters, digits, dots and dashes.");
        }
        List<String> lines = new ArrayList<>(List.of("embed-server --server-config=" + name));
        lines.addAll(batch(commands));
        lines.add("stop-embedded-server");
        run("change " + file, List.of("-Djboss.server.base.dir=" + server.base()), lines);
    }

    private static List<String> batch(List<String> commands) {
        return Stream.of(List.of("batch"), commands, List.of("run-batch"))
                .flatMap(List::stream)
                .toList();
    }

    private String run(String purpose, List<String> options, List<String> lines) throws IOException {
        Path script = Files.write(workspace.file("install.cli"), lines);
        List<String> command =
                new ArrayList<>(List.of(tool, "--output-json", "--error-on-interact", "--file=" + script));
        command.addAll(options);
        return workspace.run(purpose, command, "JAVA_OPTS");
    }

    private List<String> connection() throws IOException {
        return List.of("--connect", "--controller=" + controller());
    }

    private String controller() throws IOException {
        String host = server.adminHost();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port();
    }

    private int port() throws IOException {
        return request.adminPort() != null ? request.adminPort() : server.adminPort();
    }
}
