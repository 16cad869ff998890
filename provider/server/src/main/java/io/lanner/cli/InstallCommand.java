package io.lanner.cli;

import io.lanner.install.Installer;
import io.lanner.install.Report;
import io.lanner.install.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code install}. */
@Command(
        name = "install",
        description = {
            "Installs or upgrades Lanner in a WildFly or Payara, with XA recovery.",
            "The server may be stopped or running. Run this as the server's user."
        },
        footer = "%nExample: lanner.jar install /opt/wildfly --default")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InstallCommand extends PrintingCommand {
    @Parameters(index = "0", paramLabel = "SERVER_DIR", description = "The directory that the server was unpacked to.")
    private Path home;

    @Option(names = "--default", description = "Make Lanner the default connection factory and adapter for beans.")
    private boolean asDefault;

    @Option(
            names = {"--domain", "--base-dir"},
            paramLabel = "DIR",
            description = "Payara's domain or WildFly's base directory, by name or path. Default: the only domain,"
                    + " or standalone.")
    private @Nullable Path instance;

    @Option(
            names = "--config",
            paramLabel = "NAME",
            description = "WildFly's configuration file. Default: the one in use, or else standalone-full.xml.")
    private @Nullable String configuration;

    @Option(names = "--admin-port", paramLabel = "PORT", description = "Default: the one that the server is set to.")
    private @Nullable Integer adminPort;

    @Option(names = "--admin-user", paramLabel = "NAME", description = "Payara's administrator.")
    private @Nullable String adminUser;

    @Option(
            names = "--admin-password-file",
            paramLabel = "FILE",
            description = "For Payara, a file with the line AS_ADMIN_PASSWORD=...")
    private @Nullable Path adminPasswordFile;

    @Override
    public Integer call() throws IOException {
        if (adminPort != null && (adminPort < 1 || adminPort > 65_535)) {
            return refuse("--admin-port must be from 1 to 65535.");
        }
        Report report = Installer.install(
                new Request(home, instance, configuration, asDefault, adminPort, adminUser, adminPasswordFile));
        print(sentences(report), fields(report));
        return 0;
    }

    private static String sentences(Report report) {
        List<String> lines = new ArrayList<>();
        lines.add("Found " + report.server() + " with " + report.configuration() + ".");
        lines.addAll(report.changes().isEmpty() ? List.of("Changed nothing.") : report.changes());
        lines.addAll(report.remarks());
        if (report.restartNeeded()) {
            lines.add("Restart " + report.server() + " to finish.");
        } else if (!report.changes().isEmpty()) {
            lines.add("Lanner is installed, and needs no restart.");
        }
        return String.join(System.lineSeparator(), lines);
    }

    private static Map<String, Object> fields(Report report) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("server", report.server());
        fields.put("configuration", report.configuration().toString());
        fields.put("changes", report.changes());
        fields.put("remarks", report.remarks());
        fields.put("restartNeeded", report.restartNeeded());
        return fields;
    }
}
