package io.lanner.cli;

import io.lanner.cli.support.ServerCommand;
import io.lanner.install.Installer;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code uninstall}. */
@Command(
        name = "uninstall",
        description = {
            "Undoes what install changed in a WildFly or Payara, and leaves Lanner's data.",
            "The server may be stopped or running. Run this as the server's user, with its LANNER_URL if it has one."
        },
        footer = "%nExample: lanner.jar uninstall /opt/wildfly")
final class UninstallCommand extends ServerCommand {
    @Override
    public Integer call() throws IOException {
        return print(Installer.uninstall(request(false)), "uninstalled");
    }
}
