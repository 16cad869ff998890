package io.lanner.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what a Payara domain lacks, and has {@code asadmin} add it. */
final class PayaraInstaller {
    private final Request request;
    private final Workspace workspace;
    private final PayaraDomain domain;
    private final Asadmin asadmin;
    private final Report report;

    PayaraInstaller(Path home, Request request, Workspace workspace) throws IOException {
        if (request.configuration() != null) {
            throw new IOException("--config is for WildFly. Choose a Payara domain with --domain.");
        }
        this.request = request;
        this.workspace = workspace;
        this.domain = new PayaraDomain(chooseDomain(home, request.instance()));
        this.asadmin = new Asadmin(home, domain, request, workspace);
        this.report = new Report("Payara", domain.configuration());
    }

    Report install() throws IOException {
        try (asadmin) {
            deployAdapter();
            createFactory();
            turnOnRecovery();
            if (request.asDefault()) {
                makeDefaultFactory();
                makeDefaultAdapter();
            }
        }
        if (!asadmin.foundRunning() && !report.changes().isEmpty()) {
            report.remark("Payara takes commands only while it runs, so the domain was started and is stopped again.");
        }
        return report;
    }

    private static Path chooseDomain(Path home, @Nullable Path given) throws IOException {
        if (given != null) {
            Path directory = Installer.instance(PayaraDomain.domainsOf(home), given);
            if (!PayaraDomain.isDomain(directory)) {
                throw new IOException(home + " has no domain '" + given + "', and no domain has that path.");
            }
            return directory;
        }
        List<Path> domains = PayaraDomain.allIn(home);
        if (domains.size() != 1) {
            List<Path> names = domains.stream().map(Path::getFileName).toList();
            throw new IOException(home + " has " + names.size() + " domains " + names + ". Name one with --domain.");
        }
        return domains.get(0);
    }

    private void deployAdapter() throws IOException {
        Adapter adapter = new Adapter();
        String archive = adapter.writeTo(workspace.file(Adapter.FILE)).toString();
        if (!domain.hasAdapter()) {
            change(Report.DEPLOYED, "deploy", archive);
        } else if (!adapter.isUnpackedIn(domain.unpackedAdapter())) {
            // Payara leaves the applications' beans switched off after this.
            changeForRestart(Report.REPLACED, "redeploy", "--name=" + Adapter.NAME, archive);
        }
    }

    private void createFactory() throws IOException {
        if (domain.poolOf(Adapter.FACTORY).isPresent()) {
            return;
        }
        if (!domain.hasPool()) {
            change(
                    "Created the pool " + Adapter.NAME + ".",
                    "create-connector-connection-pool",
                    "--raname=" + Adapter.NAME,
                    "--connectiondefinition=jakarta.jms.ConnectionFactory",
                    // Each open transaction holds a connection, and they cost next to nothing.
                    "--maxpoolsize=1000",
                    Adapter.NAME);
        }
        addFactory("Created the factory " + Adapter.FACTORY + ".", Adapter.FACTORY, Adapter.NAME);
    }

    private void turnOnRecovery() throws IOException {
        if (!domain.recovers()) {
            changeForRestart("Turned XA recovery on.", "set", PayaraDomain.RECOVERY_ON);
        }
    }

    private void makeDefaultFactory() throws IOException {
        // Read again, since Payara adds its default factory to a new domain at the first deployment.
        PayaraDomain current = new PayaraDomain(domain.directory());
        String pool = current.poolOf(Adapter.FACTORY).orElse(Adapter.NAME);
        Optional<String> present = current.poolOf(PayaraDomain.DEFAULT_FACTORY);
        if (present.isEmpty()) {
            // A domain that declares its own jms-service never gets one.
            addFactory(Report.DEFAULT_FACTORY, PayaraDomain.DEFAULT_FACTORY, pool);
        } else if (!present.get().equals(pool)) {
            // Payara does not let this factory be deleted, and keeps it once it has been looked up.
            changeForRestart(
                    Report.DEFAULT_FACTORY,
                    "set",
                    "resources.connector-resource." + PayaraDomain.DEFAULT_FACTORY + ".pool-name=" + pool);
        }
    }

    private void makeDefaultAdapter() throws IOException {
        if (!domain.isDefaultAdapter()) {
            changeForRestart(
                    Report.DEFAULT_ADAPTER,
                    "create-system-properties",
                    PayaraDomain.DEFAULT_ADAPTER_PROPERTY + "=" + Adapter.NAME);
        }
    }

    private void addFactory(String description, String name, String pool) throws IOException {
        change(description, "create-connector-resource", "--poolname=" + pool, name);
    }

    private void change(String description, String... command) throws IOException {
        asadmin.run(command);
        report.changed(description);
    }

    private void changeForRestart(String description, String... command) throws IOException {
        change(description, command);
        if (asadmin.foundRunning()) {
            report.needRestart();
        }
    }
}
