package io.lanner.install.payara;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.Change;
import io.lanner.install.common.Change.Verb;
import io.lanner.install.common.Plan;
import io.lanner.install.common.Report;
import io.lanner.install.common.Request;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what a Payara domain lacks, and has {@code asadmin} add it. */
public final class PayaraInstaller {
    private final Request request;
    private final Workspace workspace;
    private final PayaraDomain domain;
    private final Asadmin asadmin;
    private final Plan plan;

    public PayaraInstaller(Request request, Workspace workspace) throws IOException {
        Path home = request.home();
        if (request.configuration() != null) {
            throw new IOException("--config is for WildFly. Choose a Payara domain with --domain.");
        }
        this.request = request;
        this.workspace = workspace;
        this.domain = new PayaraDomain(chooseDomain(home, request.instance()));
        this.asadmin = new Asadmin(home, domain, request, workspace);
        this.plan = new Plan("Payara", domain.configuration(), request.dryRun());
    }

    @SuppressWarnings("DoNotCallSuggester")
    public Report uninstall() throws IOException {
        // TODO
        throw new IOException("Uninstalling is not implemented for this server.");
    }

    public Report install() throws IOException {
        deployAdapter();
        createFactory();
        turnOnRecovery();
        if (request.asDefault()) {
            makeDefaultFactory();
            makeDefaultAdapter();
        }
        if (!asadmin.foundRunning() && !plan.isEmpty()) {
            plan.remark(
                    "Payara takes commands only while it runs, so the domain is started for them and stopped again.");
        }
        try (asadmin) {
            return plan.carryOut();
        }
    }

    private static Path chooseDomain(Path home, @Nullable Path given) throws IOException {
        if (given != null) {
            Path directory = Request.locate(PayaraDomain.domainsOf(home), given);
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
            change(Change.DEPLOY_ADAPTER, "deploy", archive);
        } else if (!adapter.isUnpackedIn(domain.unpackedAdapter())) {
            // Payara leaves the applications' beans switched off after this.
            changeForRestart(Change.REPLACE_ADAPTER, "redeploy", "--name=" + Adapter.NAME, archive);
        }
    }

    private void createFactory() throws IOException {
        if (domain.poolOf(Adapter.FACTORY).isPresent()) {
            return;
        }
        if (!domain.hasPool()) {
            change(
                    Verb.CREATE.of("the pool " + Adapter.NAME),
                    "create-connector-connection-pool",
                    "--raname=" + Adapter.NAME,
                    "--connectiondefinition=jakarta.jms.ConnectionFactory",
                    // Each open transaction holds a connection, and they cost next to nothing.
                    "--maxpoolsize=1000",
                    Adapter.NAME);
        }
        addFactory(Verb.CREATE.of("the factory " + Adapter.FACTORY), Adapter.FACTORY, Adapter.NAME);
    }

    private void turnOnRecovery() throws IOException {
        if (!domain.recovers()) {
            changeForRestart(Verb.TURN.of("XA recovery on"), "set", PayaraDomain.RECOVERY_ON);
        }
    }

    private void makeDefaultFactory() throws IOException {
        String pool = domain.poolOf(Adapter.FACTORY).orElse(Adapter.NAME);
        if (domain.poolOf(PayaraDomain.DEFAULT_FACTORY).equals(Optional.of(pool))) {
            return;
        }
        plan.add(Change.DEFAULT_FACTORY, () -> {
            // Read again, since Payara adds its default factory to a new domain at the first deployment.
            if (new PayaraDomain(domain.directory())
                    .poolOf(PayaraDomain.DEFAULT_FACTORY)
                    .isEmpty()) {
                // A domain that declares its own jms-service never gets one.
                asadmin.run("create-connector-resource", "--poolname=" + pool, PayaraDomain.DEFAULT_FACTORY);
            } else {
                // Payara does not let this factory be deleted, and keeps it once it has been looked up.
                asadmin.run(
                        "set", "resources.connector-resource." + PayaraDomain.DEFAULT_FACTORY + ".pool-name=" + pool);
            }
        });
        if (asadmin.foundRunning()) {
            plan.needRestart();
        }
    }

    private void makeDefaultAdapter() throws IOException {
        if (!domain.isDefaultAdapter()) {
            changeForRestart(
                    Change.DEFAULT_ADAPTER,
                    "create-system-properties",
                    PayaraDomain.DEFAULT_ADAPTER_PROPERTY + "=" + Adapter.NAME);
        }
    }

    private void addFactory(Change description, String name, String pool) throws IOException {
        change(description, "create-connector-resource", "--poolname=" + pool, name);
    }

    private void change(Change description, String... command) throws IOException {
        plan.add(description, () -> asadmin.run(command));
    }

    private void changeForRestart(Change description, String... command) throws IOException {
        change(description, command);
        if (asadmin.foundRunning()) {
            plan.needRestart();
        }
    }
}
