package io.lanner.install;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sets up a server, stopped or running. Repeating it changes only what differs, so it also upgrades. */
public final class Installer {
    private Installer() {}

    /** Fails with a message of one line. What it had changed by then stays, and a repeat does the rest. */
    public static Report install(Request request) throws IOException {
        Path home = request.home().toAbsolutePath().normalize();
        try (Workspace workspace = new Workspace()) {
            if (WildFlyServer.isHome(home)) {
                return new WildFlyInstaller(home, request, workspace).install();
            }
            if (PayaraDomain.isHome(home)) {
                return new PayaraInstaller(home, request, workspace).install();
            }
        }
        throw new IOException(home + " is neither WildFly nor Payara Server. Name the directory that has the server's"
                + " bin/standalone.sh or bin/asadmin.");
    }

    /** Returns a directory that is given by its name among the server's own, or by its path. */
    static Path instance(Path parent, Path given) {
        Path named = parent.resolve(given);
        return (Files.isDirectory(named) ? named : given.toAbsolutePath()).normalize();
    }
}
