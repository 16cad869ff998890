package io.lanner.install.payara;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.InstallReport;
import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.Plan;
import io.lanner.install.common.RemainingData;
import io.lanner.install.common.ServerChange.Verb;
import io.lanner.install.common.ServerLog;
import io.lanner.install.common.UndoRecord;
import io.lanner.install.common.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks a Payara domain, and puts the steps of an installation or its undoing in order. Serves one command. */
public final class PayaraInstaller {
    private final InstallRequest request;
    private final Workspace workspace;
    private final PayaraDomain domain;
    private final DomainFiles files;
    private final UndoRecord record;
    private final Plan plan;
    private final PendingEdits edits = new PendingEdits();
    private final AdapterSetup adapter;
    private final DefaultProviderSetup defaultProvider;
    private final Restart restart;
    private final OpenMqUsage usage;

    public PayaraInstaller(InstallRequest request, Workspace workspace) throws IOException {
        if (request.configuration() != null) {
            throw new IOException("--config is for WildFly. Choose a Payara domain with --domain.");
        }
        this.request = request;
        this.workspace = workspace;
        this.domain = new PayaraDomain(chooseDomain(request.home(), request.instance()));
        this.files = domain.files();
        this.record = new UndoRecord(domain.configuration());
        this.plan = new Plan("Payara", domain.configuration(), request.dryRun());
        Asadmin asadmin = new Asadmin(domain, request, workspace);
        domain.checkStateIsKnown(asadmin.port());
        this.adapter = new AdapterSetup(domain, record, plan, edits, asadmin);
        this.defaultProvider = new DefaultProviderSetup(domain, record, edits);
        this.restart = new Restart(domain, record, plan, edits, asadmin);
        this.usage = new OpenMqUsage(domain);
    }

    public InstallReport install() throws IOException {
        return restart.carryOut(this::planInstall, request.dryRun());
    }

    public InstallReport uninstall() throws IOException {
        return restart.carryOut(this::planUninstall, request.dryRun());
    }

    private void planInstall() throws IOException {
        boolean takesOver = request.asDefault() && !(domain.isBrokerDisabled() && defaultProvider.hasModule());
        if (request.asDefault()) {
            defaultProvider.checkBeansAdapter();
        }
        if (takesOver) {
            new OtherBrokers(domain).check();
            usage.checkNames();
        }
        boolean needsModule = request.asDefault() || defaultProvider.hasModule();
        if (needsModule) {
            checkModuleFits();
        }
        OpenMq broker = new OpenMq(request.home(), domain, workspace);
        boolean leavesBroker = request.asDefault() && !domain.isBrokerDisabled();
        if (request.asDefault()) {
            broker.checkEmpty();
        }
        if (takesOver) {
            usage.listAffected(plan);
            usage.listLosses(plan);
            remarkOnSubscriptions(broker);
        }

        restart.planLastCheck(leavesBroker ? broker::checkEmpty : () -> {});
        boolean needsRestart = adapter.install(workspace);
        if (needsModule && !files.hasCurrentModule()) {
            plan.add((files.hasModule() ? Verb.REPLACE : Verb.ADD).of(DomainFiles.MODULE), files::writeModule);
            needsRestart = true;
        }
        if (request.asDefault()) {
            defaultProvider.install();
        }
        if (restart.isNeeded()) {
            restart.planSwitch();
        } else if (needsRestart && domain.isRunning()) {
            plan.needRestart();
        }
        if (leavesBroker && domain.isRunning()) {
            plan.add(List.of(), () -> checkNoneArrived(broker));
        }
    }

    private void planUninstall() throws IOException {
        defaultProvider.uninstall();
        List<String> users = usage.usersOfAdapter();
        if (users.isEmpty()) {
            adapter.uninstall();
        } else {
            plan.remark(
                    Adapter.FILE + " stays, with its factory and XA recovery, because these need it: "
                            + String.join(", ", users)
                            + ". Delete those resources, or those targets' references to Lanner, and uninstall again to remove it.");
        }
        if (restart.isNeeded()) {
            RemainingData found = remainingData();
            usage.listAffected(plan);
            if (request.dryRun() || !domain.isRunning()) {
                plan.remark(found.remark());
            }
            restart.planLastCheck(() -> plan.remark(remainingData().remark()));
            restart.planSwitch();
        }
        if (files.hasModule()) {
            plan.add(Verb.REMOVE.of(DomainFiles.MODULE), files::deleteModule);
        }
        if (users.isEmpty()) {
            plan.add(List.of(), files::deleteAdapter);
            plan.add(List.of(), record::delete);
        }
    }

    private void remarkOnSubscriptions(OpenMq broker) {
        try {
            plan.remarkOnSubscriptions(broker.durableSubscriptions());
        } catch (IOException e) {
            plan.remark("OpenMQ's durable subscriptions could not be listed. Hold back publishers until each durable"
                    + " subscriber has connected to Lanner. " + e.getMessage());
        }
    }

    private void checkModuleFits() throws IOException {
        Path module = Files.write(workspace.file(DomainFiles.MODULE_NAME), Adapter.carried(DomainFiles.MODULE_NAME));
        String classPath = module + File.pathSeparator + request.home().resolve("glassfish/modules") + "/*";
        workspace.run(
                "make Lanner the default provider of this version of Payara",
                List.of(Workspace.JAVA, "-cp", classPath, "io.lanner.payara.LinkageCheck", module.toString()),
                "AS_EXTRA_JAVA_OPTS");
    }

    private RemainingData remainingData() throws IOException {
        Map<String, String> properties = new HashMap<>(domain.properties());
        domain.adapterUrl().ifPresent(url -> properties.put(RemainingData.URL_PROPERTY, url));
        return RemainingData.check(
                properties,
                domain.directory().resolve(Adapter.NAME),
                new ServerLog(domain.directory().resolve("logs")),
                "Loading application " + Adapter.NAME + " done");
    }

    /** Disabling the applications does not stop a client in another process. */
    private static void checkNoneArrived(OpenMq broker) throws IOException {
        List<String> held = broker.inStores();
        if (!held.isEmpty()) {
            throw new IOException(
                    "A client reached OpenMQ just before it stopped, and left " + String.join(" and ", held)
                            + ". Move the messages as 'Messages in OpenMQ' in docs/payara.md shows.");
        }
    }

    private static Path chooseDomain(Path home, @Nullable Path given) throws IOException {
        if (given != null) {
            Path directory = InstallRequest.locate(PayaraDomain.domainsOf(home), given);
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
}
