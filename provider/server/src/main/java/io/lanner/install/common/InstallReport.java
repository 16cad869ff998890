package io.lanner.install.common;

import java.nio.file.Path;
import java.util.List;

/**
 * What a command did to a server, or would do, in sentences.
 *
 * @param server WildFly or Payara
 * @param affected the queues, factories and deployments that get another provider
 * @param changes empty if the server was as wanted already
 * @param remarks what is left to the operator
 */
public record InstallReport(
        String server,
        Path configuration,
        boolean dryRun,
        List<String> affected,
        List<String> changes,
        List<String> remarks,
        boolean restartNeeded) {}
