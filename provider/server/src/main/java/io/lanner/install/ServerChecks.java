package io.lanner.install;

import io.lanner.install.payara.PayaraDomain;
import io.lanner.install.wildfly.WildFlyServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds settings of an application server that put transactions at risk. It only reads. */
public final class ServerChecks {
    private ServerChecks() {}

    /**
     * Returns a sentence for each finding, with its remedy, and nothing if there is no server. A configuration that
     * cannot be read is a finding too.
     *
     * @param serverDirectory the server's home, WildFly's base directory or a Payara domain; null for the server
     *     that the data directory is in
     */
    public static List<String> of(Path dataDirectory, @Nullable Path serverDirectory) {
        Path data = dataDirectory.toAbsolutePath().normalize();
        List<String> findings = new ArrayList<>();
        try {
            for (Path instance : serverDirectory == null ? around(data) : within(serverDirectory, data)) {
                if (PayaraDomain.isDomain(instance)) {
                    findings.addAll(new PayaraDomain(instance).findings());
                } else if (WildFlyServer.isBase(instance)) {
                    findings.addAll(new WildFlyServer(instance, null).findings());
                }
            }
        } catch (IOException e) {
            findings.add("The server could not be checked (" + e + "): make its configuration readable.");
        }
        return findings;
    }

    /** Returns the domain of {@code domain1/lanner}, or the base directory of {@code standalone/data/lanner}. */
    private static List<Path> around(Path data) {
        Path parent = data.getParent();
        if (parent == null) {
            return List.of();
        }
        return List.of(parent.endsWith("data") ? parent.resolve("..").normalize() : parent);
    }

    /** A home may have several servers, and the one that the data directory is in is then meant. */
    private static List<Path> within(Path serverDirectory, Path data) throws IOException {
        Path directory = serverDirectory.toAbsolutePath().normalize();
        List<Path> owner = around(data).stream()
                .filter(instance -> instance.startsWith(directory))
                .filter(instance -> PayaraDomain.isDomain(instance) || WildFlyServer.isBase(instance))
                .toList();
        if (!owner.isEmpty()) {
            return owner;
        }
        if (PayaraDomain.isHome(directory)) {
            return PayaraDomain.allIn(directory);
        }
        return List.of(WildFlyServer.isHome(directory) ? directory.resolve("standalone") : directory);
    }
}
