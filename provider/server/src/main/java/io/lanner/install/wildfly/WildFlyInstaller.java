package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.InstallReport;
import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.Plan;
import io.lanner.install.common.ServerChange;
import io.lanner.install.common.ServerChange.Verb;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works out what a standalone WildFly lacks, and has its scanner and {@code jboss-cli} add it. */
public final class WildFlyInstaller {
    private final InstallRequest request;
    private final Workspace workspace;
    private final WildFlyServer server;
    private final JBossCli cli;
    private final boolean running;
    private final Plan plan;
    private final Adapter adapter = new Adapter();
    private final CliBatch batch = new CliBatch();

    public WildFlyInstaller(InstallRequest request, Workspace workspace) throws IOException {
        this.request = request;
        this.workspace = workspace;
        this.server = WildFlyServer.of(request);
        this.cli = new JBossCli(server, request, workspace);
        this.running = cli.isServerRunning();
        this.plan = new Plan("WildFly", server.configuration(), request.dryRun());
    }

    public InstallReport install() throws IOException {
        String name = String.valueOf(server.configuration().getFileName());
        if (!server.hasMessageDrivenBeans()) {
            throw new IOException(name + " has no message-driven beans. Use WildFly with standalone-full.xml.");
        }
        // In this order, since the configuration cannot boot without the module, and its applications need the adapter.
        if (request.asDefault() || server.hasExtension()) {
            planModule();
        }
        planAdapter();
        planRecovery();
        new NodeId(server, running).planIn(batch, plan);
        Optional<BrokerReplacement> replacement = Optional.empty();
        if (request.asDefault()) {
            BrokerReplacement candidate = new BrokerReplacement(server, cli, workspace);
            replacement = candidate.planIn(batch, plan) ? Optional.of(candidate) : Optional.empty();
        }

        if (!batch.changes().isEmpty()) {
            cli.checkAccess();
            if (replacement.isPresent()) {
                planSwitch(replacement.get());
            } else {
                plan.add(batch.changes(), () -> cli.apply(batch));
            }
        }
        if (running && replacement.isEmpty() && !server.unrecoveredFactories().isEmpty()) {
            plan.needRestart();
        }
        if (!running) {
            plan.remark("Start WildFly with '-c " + name + "'.");
        }
        return plan.carryOut();
    }

    private void planModule() throws IOException {
        ExtensionModule module = new ExtensionModule(request.home(), server.configuration());
        if (module.isCurrent() && module.isClaimed()) {
            return;
        }
        module.checkFits(workspace);
        if (module.isCurrent()) {
            plan.add(List.of(), module::install);
            return;
        }
        plan.add((module.exists() ? Verb.REPLACE : Verb.ADD).of("the module " + ExtensionModule.NAME), module::install);
        // A JVM loads a module once, and a reload does not change that.
        if (running && server.hasExtension()) {
            plan.needRestart();
        }
    }

    private void planAdapter() throws IOException {
        Optional<String> managed = server.managedAdapter();
        // A deployment by the tool lives under data/, which a container's volume would hide, so the folder comes first.
        Optional<DeploymentFolder> folder =
                server.scannedDirectory().filter(directory -> managed.isEmpty()).map(DeploymentFolder::new);
        if (folder.isPresent()) {
            planAdapterIn(folder.get());
        } else if (!managed.equals(Optional.of(adapter.sha1()))) {
            adapter.writeTo(workspace.file(Adapter.FILE));
            batch.addCommand(
                    managed.isPresent() ? ServerChange.REPLACE_ADAPTER : ServerChange.DEPLOY_ADAPTER,
                    "deploy --force " + Adapter.FILE);
        }
    }

    private void planAdapterIn(DeploymentFolder folder) throws IOException {
        if (!folder.deploys(adapter)) {
            plan.add(folder.hasAdapter() ? ServerChange.REPLACE_ADAPTER : ServerChange.DEPLOY_ADAPTER, () -> {
                folder.put(adapter);
                if (running) {
                    folder.awaitDeployment();
                }
            });
        }
    }

    private void planRecovery() {
        for (WildFlyServer.Factory factory : server.unrecoveredFactories()) {
            String address = CliOperation.child(
                    CliOperation.child("/subsystem=resource-adapters", "resource-adapter", factory.activation()),
                    "connection-definitions",
                    factory.name());
            List<CliOperation> operations =
                    new ArrayList<>(List.of(CliOperation.write(address, "no-recovery", "false")));
            if (!factory.hasCredential()) {
                // The placeholder that the RAR's own factory has, and that Lanner takes for no credential.
                operations.add(CliOperation.write(address, "recovery-username", "lanner-recovery"));
                operations.add(CliOperation.write(address, "recovery-password", "none"));
            }
            batch.add(
                    Verb.TURN.of("XA recovery on for the resource adapter '" + factory.activation() + "'"), operations);
        }
    }

    private void planSwitch(BrokerReplacement replacement) throws IOException {
        plan.remarkOnSubscriptions(replacement.checkBrokers(running));
        replacement.checkBridges();
        if (!running) {
            plan.add(batch.changes(), () -> {
                replacement.saveForUndo();
                cli.apply(batch);
            });
            return;
        }
        List<ServerChange> changes = new ArrayList<>(batch.changes());
        changes.add(Switchover.RELOAD);
        plan.add(changes, () -> {
            replacement.saveForUndo();
            new Switchover(cli).run(() -> replacement.checkBrokers(/* running= */ true), () -> {
                // Remote clients can send to a suspended server.
                replacement.checkBrokers(/* running= */ false);
                cli.apply(batch);
            });
        });
    }
}
