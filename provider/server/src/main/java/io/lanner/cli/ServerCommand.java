package io.lanner.cli;

import io.lanner.cli.support.PrintingCommand;
import io.lanner.cli.support.Table;
import io.lanner.install.Installer;
import io.lanner.install.common.InstallReport;
import io.lanner.install.common.InstallRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code install} and {@code uninstall}. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ServerCommand extends PrintingCommand {
    @Parameters(index = "0", paramLabel = "SERVER_DIR", description = "The directory that the server was unpacked to.")
    private Path home;

    @Option(names = "--dry-run", description = "Check, and say what would change, but change nothing.")
    private boolean dryRun;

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

    @Command(
            name = "install",
            description = {
                "Installs or upgrades Lanner in a WildFly or Payara, with XA recovery.",
                "The server may be stopped or running. Run this as the server's user."
            },
            footer = "%nExample: lanner.jar install /opt/wildfly --default")
    static final class Install extends ServerCommand {
        @Option(
                names = "--default",
                description = "Put Lanner in the place of the server's own broker, for its existing applications too.")
        private boolean asDefault;

        @Override
        public Integer call() throws IOException {
            return report(Installer.install(request(asDefault)), "installed");
        }
    }

    @Command(
            name = "uninstall",
            description = {
                "Undoes what install changed in a WildFly or Payara, and leaves Lanner's data.",
                "The server may be stopped or running. Run this as the server's user, with its LANNER_URL if it has one."
            },
            footer = "%nExample: lanner.jar uninstall /opt/wildfly")
    static final class Uninstall extends ServerCommand {
        @Override
        public Integer call() throws IOException {
            return report(Installer.uninstall(request(false)), "uninstalled");
        }
    }

    final InstallRequest request(boolean asDefault) throws IOException {
        if (adminPort != null && (adminPort < 1 || adminPort > 65_535)) {
            throw new IOException("--admin-port must be from 1 to 65535.");
        }
        return new InstallRequest(
                home, instance, configuration, asDefault, dryRun, adminPort, adminUser, adminPasswordFile);
    }

    /** Prints a report. The outcome is what has become of Lanner, as in "installed". */
    final int report(InstallReport report, String outcome) throws IOException {
        return print(sentences(report, outcome), fields(report));
    }

    private static Stream<String> sentences(InstallReport report, String outcome) {
        List<String> lines = new ArrayList<>();
        lines.add("Found " + report.server() + " with " + report.configuration() + ".");
        if (!report.affected().isEmpty()) {
            lines.add("This affects:");
            report.affected().forEach(what -> lines.add("  " + what));
        }
        lines.addAll(report.changes());
        lines.addAll(report.remarks());
        if (report.changes().isEmpty()) {
            lines.add(report.dryRun() ? "Would change nothing." : "Changed nothing.");
        } else if (report.dryRun()) {
            lines.add((report.restartNeeded() ? report.server() + " would need a restart. " : "")
                    + "This was a dry run, which changed nothing.");
        } else if (report.restartNeeded()) {
            lines.add("Restart " + report.server() + " to finish.");
        } else {
            lines.add("Lanner is " + outcome + ", and needs no restart.");
        }
        return lines.stream().map(Table::plain);
    }

    private static Map<String, Object> fields(InstallReport report) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("server", report.server());
        fields.put("configuration", report.configuration().toString());
        fields.put("dryRun", report.dryRun());
        fields.put("affected", report.affected());
        fields.put("changes", report.changes());
        fields.put("remarks", report.remarks());
        fields.put("restartNeeded", report.restartNeeded());
        return fields;
    }
}
