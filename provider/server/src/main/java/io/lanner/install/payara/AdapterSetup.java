package io.lanner.install.payara;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.Plan;
import io.lanner.install.common.ServerChange;
import io.lanner.install.common.ServerChange.Verb;
import io.lanner.install.common.UndoRecord;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Plans the adapter, its factory and XA recovery, and their removal. */
record AdapterSetup(PayaraDomain domain, UndoRecord record, Plan plan, PendingEdits edits, Asadmin asadmin) {
    private static final String RECOVERY = "automatic-recovery";
    private static final String TRANSACTIONS = PayaraDomain.CONFIG + "/transaction-service";
    private static final String IN_DOMAIN = "${com.sun.aas.instanceRootURI}/";

    /** Each open transaction holds a connection, and they cost next to nothing. */
    private static final int POOL_SIZE = 1000;

    /** Returns whether a running domain needs a restart for what is planned. */
    boolean install(Workspace workspace) throws IOException {
        boolean replaces = domain.hasAdapter() && !domain.files().hasCurrentAdapter();
        if (replaces || !domain.hasAdapter()) {
            deploy(replaces, workspace);
        }
        if (domain.poolOf(Adapter.FACTORY).isEmpty()) {
            createFactory();
        }
        if (!domain.recovers()) {
            plan.add(List.of(), () -> record.save(Map.of(RECOVERY, domain.text(TRANSACTIONS + "/@" + RECOVERY))));
            change(
                    Verb.TURN.of("XA recovery on"),
                    edit -> edit.set(edit.add(PayaraDomain.CONFIG, "transaction-service"), RECOVERY, "true"),
                    "set",
                    PayaraDomain.RECOVERY_ON);
        }
        // Payara leaves the applications' beans switched off after it has replaced an adapter.
        return replaces || !domain.recovers();
    }

    /** Plans the edits. The files can go only once the server has let go of them. */
    void uninstall() {
        if (domain.poolOf(Adapter.FACTORY).isPresent()) {
            edits.add(Verb.REMOVE.of("the factory " + Adapter.FACTORY), edit -> edit.removeFactory(Adapter.FACTORY));
        }
        if (domain.has(PayaraDomain.pool(Adapter.NAME))) {
            edits.add(Verb.REMOVE.of("the pool " + Adapter.NAME), edit -> edit.remove(PayaraDomain.pool(Adapter.NAME)));
        }
        if (domain.hasAdapter()) {
            edits.add(ServerChange.REMOVE_ADAPTER, edit -> edit.removeApplication(Adapter.NAME));
        }
        record.get(RECOVERY)
                .filter(previous -> domain.recovers())
                .ifPresent(previous -> edits.add(
                        Verb.TURN.of("XA recovery off again"), edit -> edit.set(TRANSACTIONS, RECOVERY, previous)));
    }

    private void deploy(boolean replaces, Workspace workspace) throws IOException {
        if (!domain.isRunning()) {
            plan.add(List.of(), domain.files()::writeAdapter);
        }
        // Payara would otherwise forget the order when it replaces the adapter.
        String order = domain.setting(PayaraDomain.application(Adapter.NAME) + "/@deployment-order", "100");
        change(
                replaces ? ServerChange.REPLACE_ADAPTER : ServerChange.DEPLOY_ADAPTER,
                AdapterSetup::register,
                replaces ? "redeploy" : "deploy",
                "--name=" + Adapter.NAME,
                "--deploymentorder=" + order,
                new Adapter().writeTo(workspace.file(Adapter.FILE)).toString());
    }

    /** Writes what Payara writes when it deploys a resource adapter. */
    private static void register(DomainEdit edit) {
        String application = edit.addApplication(
                Adapter.NAME,
                "archiveType",
                "rar",
                "defaultAppName",
                Adapter.NAME,
                "appLocation",
                IN_DOMAIN + DomainFiles.ARCHIVE);
        edit.set(application, "location", IN_DOMAIN + DomainFiles.ADAPTER + "/");
        edit.add(edit.add(application, "module", "name", Adapter.NAME), "engine", "sniffer", "connector");
    }

    private void createFactory() {
        if (!domain.has(PayaraDomain.pool(Adapter.NAME))) {
            change(
                    Verb.CREATE.of("the pool " + Adapter.NAME),
                    edit -> edit.addPool(Adapter.NAME, Adapter.NAME, POOL_SIZE),
                    "create-connector-connection-pool",
                    "--raname=" + Adapter.NAME,
                    "--connectiondefinition=" + PayaraDomain.FACTORY_INTERFACE,
                    "--maxpoolsize=" + POOL_SIZE,
                    Adapter.NAME);
        }
        change(
                Verb.CREATE.of("the factory " + Adapter.FACTORY),
                edit -> edit.addFactory(Adapter.FACTORY, Adapter.NAME),
                "create-connector-resource",
                "--poolname=" + Adapter.NAME,
                Adapter.FACTORY);
    }

    /** A running domain takes a command. A stopped one is not started for it, which would run its applications. */
    private void change(ServerChange change, Consumer<DomainEdit> edit, String... command) {
        if (domain.isRunning()) {
            plan.add(change, () -> asadmin.run(command));
        } else {
            edits.add(change, edit);
        }
    }
}
