package io.lanner.install.payara;

import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Payara's own tool, for one running domain. */
final class Asadmin {
    private final List<String> tool = new ArrayList<>();
    private final Path domain;
    private final Workspace workspace;
    private final int port;

    Asadmin(PayaraDomain domain, InstallRequest request, Workspace workspace) throws IOException {
        this.domain = domain.directory();
        this.workspace = workspace;
        this.port = request.adminPort() != null ? request.adminPort() : domain.adminPort();
        tool.add(Workspace.script(request.home(), "asadmin", "asadmin.bat"));
        tool.addAll(List.of("--interactive=false", "--terse=true", "--host=" + domain.adminHost(), "--port=" + port));
        if (request.adminUser() != null) {
            tool.add("--user=" + request.adminUser());
        }
        if (request.adminPasswordFile() != null) {
            tool.add("--passwordfile=" + request.adminPasswordFile().toAbsolutePath());
        }
    }

    int port() {
        return port;
    }

    /** The domain keeps its environment, and whatever supervises it. */
    void restart() throws IOException {
        run("restart-domain", "--domaindir=" + domain.getParent(), String.valueOf(domain.getFileName()));
    }

    void run(String... command) throws IOException {
        List<String> line = Stream.concat(tool.stream(), Stream.of(command)).toList();
        try {
            workspace.run("run Payara's " + command[0], line, "AS_EXTRA_JAVA_OPTS");
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains("Authentication failed")) {
                throw new IOException("Payara refused the login. Give --admin-user and --admin-password-file.", e);
            }
            throw e;
        }
    }
}
