package io.lanner.install;

import io.lanner.install.common.InstallReport;
import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.Workspace;
import io.lanner.install.payara.PayaraDomain;
import io.lanner.install.payara.PayaraInstaller;
import io.lanner.install.wildfly.WildFlyInstaller;
import io.lanner.install.wildfly.WildFlyServer;
import io.lanner.install.wildfly.WildFlyUninstaller;
import java.io.IOException;

/** Sets up a server, stopped or running. Repeating it changes only what differs, so it also upgrades. */
public final class Installer {
    private Installer() {}

    /** Fails with a message of one line. What it had changed by then stays, and a repeat does the rest. */
    public static InstallReport install(InstallRequest request) throws IOException {
        try (Workspace workspace = new Workspace()) {
            return isWildFly(request)
                    ? new WildFlyInstaller(request, workspace).install()
                    : new PayaraInstaller(request, workspace).install();
        }
    }

    /** Undoes install's changes, and fails as that does. */
    public static InstallReport uninstall(InstallRequest request) throws IOException {
        try (Workspace workspace = new Workspace()) {
            return isWildFly(request)
                    ? new WildFlyUninstaller(request, workspace).uninstall()
                    : new PayaraInstaller(request, workspace).uninstall();
        }
    }

    private static boolean isWildFly(InstallRequest request) throws IOException {
        if (!WildFlyServer.isHome(request.home()) && !PayaraDomain.isHome(request.home())) {
            throw new IOException(request.home() + " is neither WildFly nor Payara Server. Name the directory that has"
                    + " the server's bin/standalone.sh or bin/asadmin.");
        }
        return WildFlyServer.isHome(request.home());
    }
}
