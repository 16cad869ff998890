package io.lanner.cli;

import io.lanner.cli.support.ServerCommand;
import io.lanner.install.Installer;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code install}. */
@Command(
        name = "install",
        description = {
            "Installs or upgrades Lanner in a WildFly or Payara, with XA recovery.",
            "The server may be stopped or running. Run this as the server's user."
        },
        footer = "%nExample: lanner.jar install /opt/wildfly --default")
final class InstallCommand extends ServerCommand {
    @Option(
            names = "--default",
            description = "Put Lanner in the place of the server's own broker, for its existing applications too.")
    private boolean asDefault;

    @Override
    public Integer call() throws IOException {
        return print(Installer.install(request(asDefault)), "installed");
    }
}
