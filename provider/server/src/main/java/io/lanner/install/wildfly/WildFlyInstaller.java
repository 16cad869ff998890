package io.lanner.install.wildfly;

import static io.lanner.install.wildfly.JBossCli.quote;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.Change;
import io.lanner.install.common.Change.Verb;
import io.lanner.install.common.Plan;
import io.lanner.install.common.Report;
import io.lanner.install.common.Request;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out what a standalone WildFly lacks, and has its scanner and {@code jboss-cli} add it. */
public final class WildFlyInstaller {
    private static final String FACTORY = "java:/" + Adapter.FACTORY;

    private final Request request;
    private final Workspace workspace;
    private final WildFlyServer server;
    private final JBossCli cli;
    private final boolean running;
    private final Plan plan;
    private final Adapter adapter = new Adapter();
    private final List<Edit> changes = new ArrayList<>();

    public WildFlyInstaller(Request request, Workspace workspace) throws IOException {
        Path home = request.home();
        if (request.adminUser() != null || request.adminPasswordFile() != null) {
            throw new IOException("An admin user and password are for Payara. WildFly admits the user that it runs"
                    + " as, and needs no login while it is stopped.");
        }
        Path base = Request.locate(home, Objects.requireNonNullElse(request.instance(), Path.of("standalone")));
        this.request = request;
        this.workspace = workspace;
        this.server = new WildFlyServer(base, request.configuration());
        this.cli = new JBossCli(home, server, request, workspace);
        this.running = server.hasVisibleProcess() || (server.hasStartupMarker() && cli.isAdminPortOpen());
        this.plan = new Plan("WildFly", server.configuration(), request.dryRun());
    }

    @SuppressWarnings("DoNotCallSuggester")
    public Report uninstall() throws IOException {
        // TODO
        throw new IOException("Uninstalling is not implemented for this server.");
    }

    public Report install() throws IOException {
        String name = String.valueOf(server.configuration().getFileName());
        if (!server.hasMessageDrivenBeans()) {
            throw new IOException(name + " has no message-driven beans. Use WildFly with standalone-full.xml.");
        }
        // A deployment by the tool lives under data/, which a container's volume would hide, so the folder comes first.
        Optional<DeploymentFolder> folder = server.scannedDirectory()
                .filter(directory -> server.managedAdapter().isEmpty())
                .map(DeploymentFolder::new);
        if (folder.isEmpty()) {
            planManagedAdapter();
        }
        planRecovery();
        planNodeId();
        if (request.asDefault()) {
            planDefaults();
        }

        if (running && !changes.isEmpty()) {
            cli.checkIdentity();
        }
        if (folder.isPresent()) {
            deployThrough(folder.get());
        }
        applyChanges();
        if (!running) {
            plan.remark("Start WildFly with '-c " + name + "'.");
        }
        return plan.carryOut();
    }

    private void deployThrough(DeploymentFolder folder) throws IOException {
        if (folder.deploys(adapter)) {
            return;
        }
        Change description = folder.hasAdapter() ? Change.REPLACE_ADAPTER : Change.DEPLOY_ADAPTER;
        plan.add(description, () -> {
            folder.put(adapter);
            if (running) {
                folder.awaitDeployment();
            }
        });
    }

    private void planManagedAdapter() throws IOException {
        Optional<String> present = server.managedAdapter();
        if (!present.equals(Optional.of(adapter.sha1()))) {
            adapter.writeTo(workspace.file(Adapter.FILE));
            plan(
                    present.isPresent() ? Change.REPLACE_ADAPTER : Change.DEPLOY_ADAPTER,
                    "deploy --force " + Adapter.FILE);
        }
    }

    private void planRecovery() {
        for (WildFlyServer.Factory factory : server.unrecoveredFactories()) {
            String address = "/subsystem=resource-adapters/resource-adapter=" + quote(factory.activation())
                    + "/connection-definitions=" + quote(factory.name());
            List<String> commands = new ArrayList<>(List.of(write(address, "no-recovery", "false")));
            if (!factory.hasCredential()) {
                // The placeholder that the RAR's own factory has, and that Lanner takes for no credential.
                commands.add(write(address, "recovery-username", "lanner-recovery"));
                commands.add(write(address, "recovery-password", "none"));
            }
            changes.add(new Edit(
                    Verb.TURN.of("XA recovery on for the resource adapter '" + factory.activation() + "'"), commands));
            if (running) {
                plan.needRestart();
            }
        }
    }

    private void planNodeId() throws IOException {
        if (!server.hasDefaultNodeId()) {
            return;
        }
        Optional<String> obstacle = obstacleToNewNodeId();
        if (obstacle.isPresent()) {
            plan.remark("The transaction node id is still the default, since a new one could orphan transactions. "
                    + obstacle.get());
            return;
        }
        // WildFly takes at most 23 bytes.
        String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        // Still an expression, so that an id on the command line keeps winning.
        String expression = "${" + WildFlyServer.NODE_ID_PROPERTY + ":" + id + "}";
        plan(
                Verb.SET.of("the transaction node id to " + id),
                write("/subsystem=transactions", "node-identifier", expression));
    }

    /** Recovery rolls back only branches with its own id, so none may be left with the old one, now or later. */
    private Optional<String> obstacleToNewNodeId() throws IOException {
        if (running) {
            return Optional.of("WildFly is running: stop it, and install again.");
        }
        Optional<Path> log = server.transactionLog();
        if (log.isEmpty()) {
            return Optional.of("Lanner cannot read this kind of transaction log: once it is empty, set "
                    + WildFlyServer.NODE_ID_PROPERTY + " yourself.");
        }
        String remedy = "let it run until it has recovered, stop it, and install again.";
        // A branch that was prepared but not yet decided at a crash has no record in the log.
        if (server.hasStartupMarker()) {
            return Optional.of("WildFly did not stop cleanly: " + remedy);
        }
        return hasRecords(log.get())
                ? Optional.of("WildFly has records in " + log.get() + ": " + remedy)
                : Optional.empty();
    }

    private static boolean hasRecords(Path log) throws IOException {
        if (Files.notExists(log)) {
            return false;
        }
        try (Stream<Path> files = Files.walk(log.toRealPath())) {
            // Narayana keeps transactions under StateManager, and notes about itself beside that.
            return files.filter(Files::isRegularFile)
                    .anyMatch(file -> file.toString().contains("StateManager"));
        }
    }

    private void planDefaults() {
        int planned = changes.size();
        if (!server.defaultFactory().equals(FACTORY)) {
            plan(
                    Change.DEFAULT_FACTORY,
                    write("/subsystem=ee/service=default-bindings", "jms-connection-factory", FACTORY));
        }
        if (!server.defaultAdapter().equals(Adapter.FILE)) {
            plan(Change.DEFAULT_ADAPTER, write("/subsystem=ejb3", "default-resource-adapter-name", Adapter.FILE));
        }
        if (running && changes.size() > planned) {
            plan.remark("Applications keep their provider until they are redeployed or WildFly restarts.");
        }
    }

    private void plan(Change description, String command) {
        changes.add(new Edit(description, List.of(command)));
    }

    private void applyChanges() throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        List<String> commands =
                changes.stream().flatMap(change -> change.commands().stream()).toList();
        plan.add(changes.stream().map(Edit::description).toList(), () -> {
            if (running) {
                cli.changeRunning(commands);
            } else {
                cli.changeStopped(commands);
            }
        });
    }

    private static String write(String address, String attribute, String value) {
        return address + ":write-attribute(name=" + attribute + ",value=" + quote(value) + ")";
    }

    private record Edit(Change description, List<String> commands) {}
}
