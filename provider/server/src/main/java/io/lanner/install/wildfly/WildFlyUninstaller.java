package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.InstallReport;
import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.Plan;
import io.lanner.install.common.RemainingData;
import io.lanner.install.common.ServerChange;
import io.lanner.install.common.ServerChange.Verb;
import io.lanner.install.common.UndoRecord;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes out of a standalone WildFly what {@link WildFlyInstaller} put in, and what is still as that left it. */
public final class WildFlyUninstaller {
    private final WildFlyServer server;
    private final JBossCli cli;
    private final ExtensionModule module;
    private final UndoRecord record;
    private final Plan plan;
    private final CliBatch batch = new CliBatch();

    public WildFlyUninstaller(InstallRequest request, Workspace workspace) throws IOException {
        this.server = WildFlyServer.of(request);
        this.cli = new JBossCli(server, request, workspace);
        this.module = new ExtensionModule(request.home(), server.configuration());
        this.record = new UndoRecord(server.configuration());
        this.plan = new Plan("WildFly", server.configuration(), request.dryRun());
    }

    public InstallReport uninstall() throws IOException {
        planSubsystem();
        planDefault(DefaultSetting.FACTORY, "connection factory");
        planDefault(DefaultSetting.ADAPTER, "adapter for message-driven beans");
        boolean switches = !batch.changes().isEmpty();
        Optional<String> reasonToKeep = reasonToKeepAdapter();
        if (reasonToKeep.isEmpty() && server.managedAdapter().isPresent()) {
            batch.add(
                    ServerChange.REMOVE_ADAPTER,
                    CliOperation.of("/deployment=" + Adapter.FILE, "undeploy"),
                    CliOperation.of("/deployment=" + Adapter.FILE, "remove"));
        }
        Optional<DeploymentFolder> folder = server.scannedDirectory()
                .map(DeploymentFolder::new)
                .filter(scanned -> scanned.hasAdapter() && reasonToKeep.isEmpty());

        if (!batch.changes().isEmpty() || folder.isPresent()) {
            RemainingData remainingData = checkRemainingData();
            cli.checkAccess();
            Deployments.of(server).listAffected(plan);
            planChanges(switches, folder);
            reasonToKeep.ifPresent(plan::remark);
            plan.remark(remainingData.remark());
        }
        planFiles();
        return plan.carryOut();
    }

    private void planSubsystem() throws IOException {
        if (server.hasSubsystem()) {
            if (Files.notExists(record.file()) && server.brokers().isEmpty()) {
                throw new IOException(
                        "Cannot put WildFly's own broker back, since " + record.file() + " is missing. Copy"
                                + " it from the configuration that install changed, or create it empty to go on with no broker.");
            }
            batch.add(Verb.REMOVE.of("the subsystem lanner"), CliOperation.of(SubsystemItem.SUBSYSTEM, "remove"));
            planBrokers();
        }
        if (server.hasExtension()) {
            batch.add(
                    Verb.REMOVE.of("the extension " + ExtensionModule.NAME),
                    CliOperation.of(BrokerReplacement.EXTENSION, "remove"));
        }
    }

    /** Gives a restored broker what has been added to Lanner's subsystem since, so that later applications run too. */
    private void planBrokers() throws IOException {
        List<BrokerRecord> brokers = BrokerRecord.allIn(record).stream()
                .filter(saved -> server.brokers().stream()
                        .noneMatch(broker -> broker.name().equals(saved.name())))
                .toList();
        List<SubsystemItem> bindings = server.bindings();
        List<CliOperation> adopted = new ArrayList<>();
        for (SubsystemItem binding : bindings) {
            boolean known = brokers.stream().anyMatch(broker -> broker.had(binding));
            Optional<CliOperation> adoption = brokers.stream()
                    .findFirst()
                    .filter(broker -> !known && !binding.type().equals(SubsystemItem.SETTING))
                    .flatMap(broker -> broker.adopt(binding));
            adoption.ifPresent(adopted::add);
            if (!known && adoption.isEmpty()) {
                plan.remark(binding + ", ends with Lanner's subsystem.");
            } else if (!binding.type().equals(SubsystemItem.SETTING)) {
                plan.affects(binding.toString());
            }
        }
        for (BrokerRecord broker : brokers) {
            batch.add(Verb.RESTORE.of("WildFly's own broker '" + broker.name() + "'"), broker.restore(bindings));
        }
        if (!adopted.isEmpty()) {
            batch.add(
                    Verb.MOVE.of("what was added to Lanner's subsystem since the installation to that broker"),
                    adopted);
        }
    }

    private void planDefault(DefaultSetting setting, String description) {
        if (server.value(setting).equals(setting.lanner)) {
            batch.add(
                    Verb.RESTORE.of("the default " + description),
                    setting.set(record.get(setting.key()).orElse(setting.shipped)));
        }
    }

    private Optional<String> reasonToKeepAdapter() throws IOException {
        if (server.hasOwnActivations()) {
            return Optional.of(Adapter.FILE + " stays, since the subsystem resource-adapters has an activation of it."
                    + " Remove that, and uninstall again.");
        }
        // The configurations of one base directory share its deployment folder.
        return server.otherConfigurationsWithExtension().stream()
                .findFirst()
                .filter(other -> server.managedAdapter().isEmpty())
                .map(other -> Adapter.FILE + " stays, since " + other + " uses it too.");
    }

    private void planChanges(boolean switches, Optional<DeploymentFolder> folder) {
        List<ServerChange> changes = new ArrayList<>(batch.changes());
        folder.ifPresent(scanned -> changes.add(ServerChange.REMOVE_ADAPTER));
        Plan.Action change = () -> {
            if (!batch.changes().isEmpty()) {
                cli.apply(batch);
            }
            if (folder.isPresent()) {
                folder.get().remove();
            }
        };
        if (!switches || !cli.isServerRunning()) {
            plan.add(changes, change);
            return;
        }
        changes.add(Switchover.RELOAD);
        plan.add(
                changes,
                () -> new Switchover(cli).run(this::checkRemainingData, () -> {
                    checkRemainingData();
                    change.run();
                }));
    }

    /** These come last, since the server would not boot without the module while its configuration names that. */
    private void planFiles() throws IOException {
        if (Files.exists(record.file())) {
            plan.add(List.of(), record::delete);
        }
        if (!module.exists() || !(module.isClaimed() || server.hasExtension())) {
            return;
        }
        if (module.hasOtherUsers(server.base())) {
            plan.add(List.of(), module::release);
            plan.remark("The module in " + module.directory() + " stays, since another configuration needs it.");
        } else {
            plan.add(Verb.REMOVE.of("the module " + ExtensionModule.NAME), module::remove);
        }
    }

    private RemainingData checkRemainingData() throws IOException {
        return RemainingData.check(
                server.systemProperties(),
                server.dataDirectory().resolve(Adapter.NAME),
                server.log(),
                "[" + DefaultSetting.FACTORY.lanner + "]");
    }
}
