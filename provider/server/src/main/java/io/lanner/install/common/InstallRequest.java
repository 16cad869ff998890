package io.lanner.install.common;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to install or uninstall, and where.
 *
 * @param home the directory that the server was unpacked to
 * @param instance WildFly's base directory or Payara's domain, by its name or its path; null for the usual one
 * @param configuration the name of WildFly's configuration file; null for the one in use
 * @param asDefault whether applications that name no provider are to get Lanner
 * @param dryRun whether only to say what would change
 * @param adminPort null for the one in the server's configuration
 * @param adminUser Payara's administrator
 * @param adminPasswordFile a password file for Payara's {@code asadmin}
 */
public record InstallRequest(
        Path home,
        @Nullable Path instance,
        @Nullable String configuration,
        boolean asDefault,
        boolean dryRun,
        @Nullable Integer adminPort,
        @Nullable String adminUser,
        @Nullable Path adminPasswordFile) {
    public InstallRequest {
        home = home.toAbsolutePath().normalize();
    }

    /** Returns a directory that is given by its name among the server's own, or by its path. */
    public static Path locate(Path parent, Path given) {
        Path named = parent.resolve(given);
        return (Files.isDirectory(named) ? named : given.toAbsolutePath()).normalize();
    }
}
