package io.lanner.install.payara;

import static io.lanner.install.payara.PayaraDomain.BROKER;
import static io.lanner.install.payara.PayaraDomain.DEFAULT_FACTORY;
import static io.lanner.install.payara.PayaraDomain.OPENMQ_ADAPTER;
import static io.lanner.install.payara.PayaraDomain.SERVER;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.ServerChange;
import io.lanner.install.common.ServerChange.Verb;
import io.lanner.install.common.UndoRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Plans the edits that make Lanner the default provider, and their undoing. The module has Lanner answer to OpenMQ's
 * adapter's name, so the domain's resources stay as they are, and both defaults must lead to that name.
 */
record DefaultProviderSetup(PayaraDomain domain, UndoRecord record, PendingEdits edits) {
    static final String MODULE = "lanner-default";

    private static final String MODULE_CLASS = "io.lanner.payara.DefaultProviderModule";
    private static final String DEFAULT_POOL = DEFAULT_FACTORY + "-Connection-Pool";
    private static final int DEFAULT_POOL_SIZE = 250;
    private static final String ADAPTER_PROPERTY = "com.sun.enterprise.connectors.inbound.ramid";
    private static final String OWN_ADAPTER_PROPERTY = SERVER + "/system-property[@name='" + ADAPTER_PROPERTY + "']";

    private static final String ADDED_HOST = "default_JMS_host";

    /** Matches only while it is exactly as {@link #disableBroker} added it. */
    private static final String ADDED_BROKER = BROKER + "[count(@*)=2 and @type='DISABLED' and @default-jms-host='"
            + ADDED_HOST + "' and count(.//*)=1 and jms-host[count(@*)=2 and @name='" + ADDED_HOST
            + "' and @host='localhost']]";

    // The settings in the record. The empty string stands for one that was not there.
    private static final String BROKER_TYPE = "broker-type";
    private static final String FACTORY_POOL = "default-factory-pool";
    private static final String POOL_ADAPTER = "default-pool-adapter";
    private static final String BEANS_ADAPTER = "default-adapter";
    private static final String POOL_BEFORE = "default-pool-before.";
    private static final String POOL_AFTER = "default-pool-after.";

    boolean hasModule() {
        return domain.has(PayaraDomain.application(MODULE));
    }

    /** Throws if the beans that name no adapter read a third provider. */
    void checkBeansAdapter() throws IOException {
        if (!Set.of(OPENMQ_ADAPTER, Adapter.NAME).contains(beansAdapter())) {
            throw new IOException(
                    "The system property " + ADAPTER_PROPERTY + " makes " + beansAdapter() + " the default"
                            + " adapter. Its beans would move to Lanner while its senders stay. Name that adapter in each of those"
                            + " beans, remove the property, and install again.");
        }
    }

    void install() {
        if (!hasModule()) {
            edits.add(ServerChange.DEFAULT_FACTORY, DefaultProviderSetup::addModule);
            edits.add(ServerChange.DEFAULT_ADAPTER, DefaultProviderSetup::loadAdapterFirst);
        }
        leadDefaultFactoryToModule();
        leadBeansToModule();
        if (!domain.isBrokerDisabled()) {
            edits.remember(BROKER_TYPE, domain.has(BROKER) ? domain.brokerType() : "");
            edits.add(Verb.TURN.of("OpenMQ off"), DefaultProviderSetup::disableBroker);
        } else if (!hasModule() && record.get(BROKER_TYPE).isEmpty()) {
            edits.remember(BROKER_TYPE, PayaraDomain.DISABLED);
        }
    }

    void uninstall() throws IOException {
        if (hasModule()) {
            if (domain.isBrokerDisabled() && Files.notExists(record.file())) {
                throw new IOException(
                        "Cannot tell how OpenMQ was set up, since " + record.file() + " is missing. Put that"
                                + " back, or set the type of the jms-service to what it was, which is usually EMBEDDED. To go on"
                                + " with no provider, create the file empty.");
            }
            edits.add(Verb.REMOVE.of("Lanner as the default provider"), edit -> edit.removeApplication(MODULE));
            record.get(BROKER_TYPE)
                    .filter(type -> domain.isBrokerDisabled() && !type.equals(PayaraDomain.DISABLED))
                    .ifPresent(this::restoreBroker);
            restorePoolSettings();
            record.get(FACTORY_POOL)
                    .filter(pool -> domain.poolOf(DEFAULT_FACTORY).equals(Optional.of(DEFAULT_POOL)))
                    .filter(pool -> !pool.isEmpty() || !isAddedFactoryNeeded())
                    .ifPresent(this::restoreDefaultFactory);
            record.get(BEANS_ADAPTER)
                    .filter(adapter ->
                            domain.text(OWN_ADAPTER_PROPERTY + "/@value").equals(OPENMQ_ADAPTER))
                    .ifPresent(this::restoreBeansAdapter);
        }
        if (isDefaultFactoryOnLannersPool()) {
            edits.add(Verb.RESTORE.of("the pool of " + DEFAULT_FACTORY), DefaultProviderSetup::useDefaultPool);
        }
        if (isLannerNamedForBeans()) {
            restoreBeansAdapter("");
        }
    }

    /** A failure is not fatal, so the domain boots even if the jar is missing. */
    private static void addModule(DomainEdit edit) {
        edit.addApplication(
                MODULE,
                "isLifecycle",
                "true",
                "class-name",
                MODULE_CLASS,
                "classpath",
                "${com.sun.aas.instanceRoot}/" + DomainFiles.MODULE,
                "is-failure-fatal",
                "false");
    }

    /** Payara loads adapters before applications only among deployments of the same order. */
    private static void loadAdapterFirst(DomainEdit edit) {
        edit.set(PayaraDomain.application(Adapter.NAME), "deployment-order", "0");
    }

    private static void disableBroker(DomainEdit edit) {
        if (!edit.has(BROKER)) {
            edit.add(PayaraDomain.CONFIG, "jms-service", "default-jms-host", ADDED_HOST);
            edit.add(BROKER, "jms-host", "name", ADDED_HOST, "host", "localhost");
        }
        edit.set(BROKER, "type", PayaraDomain.DISABLED);
    }

    /** Payara adds its default factory along with its broker, and so not to a domain that has never run. */
    private void leadDefaultFactoryToModule() {
        Optional<String> pool = domain.poolOf(DEFAULT_FACTORY);
        if (pool.isPresent() && domain.adapterOf(pool.get()).equals(OPENMQ_ADAPTER)) {
            return;
        }
        if (!isDefaultFactoryOnLannersPool()) {
            edits.remember(FACTORY_POOL, pool.orElse(""));
            edits.remember(POOL_ADAPTER, domain.adapterOf(DEFAULT_POOL));
        }
        edits.add(
                Verb.SET.of("the pool of " + DEFAULT_FACTORY + " to " + DEFAULT_POOL),
                DefaultProviderSetup::useDefaultPool);
        if (isDefaultFactoryOnLannersPool()) {
            carryPoolSettings(pool.orElseThrow());
        }
    }

    /** The default factory keeps its size, its user and its client id when it changes pools. */
    private void carryPoolSettings(String from) {
        Map<String, String> after = domain.findPool(from).map(PoolSettings::of).orElseThrow();
        Map<String, String> before = domain.findPool(DEFAULT_POOL)
                .map(PoolSettings::of)
                .orElse(Map.of("@max-pool-size", String.valueOf(DEFAULT_POOL_SIZE)));
        Set<String> settings = new TreeSet<>(before.keySet());
        settings.addAll(after.keySet());
        for (String setting : settings) {
            edits.remember(POOL_BEFORE + setting, before.getOrDefault(setting, ""));
            edits.remember(POOL_AFTER + setting, after.getOrDefault(setting, ""));
        }
        setPoolSettings(Verb.SET.of("that pool's size, user and client id to those of " + from), settings, after);
    }

    private void restorePoolSettings() {
        domain.findPool(DEFAULT_POOL).map(PoolSettings::of).ifPresent(present -> {
            Map<String, String> unedited = record.under(POOL_AFTER);
            unedited.entrySet().removeIf(left -> !left.getValue().equals(present.getOrDefault(left.getKey(), "")));
            if (!unedited.isEmpty()) {
                setPoolSettings(
                        Verb.RESTORE.of("the settings of " + DEFAULT_POOL),
                        unedited.keySet(),
                        record.under(POOL_BEFORE));
            }
        });
    }

    private void setPoolSettings(ServerChange change, Set<String> settings, Map<String, String> values) {
        edits.add(
                change,
                edit -> settings.forEach(setting -> PoolSettings.set(
                        edit, PayaraDomain.pool(DEFAULT_POOL), setting, values.getOrDefault(setting, ""))));
    }

    /** Payara would not add the factory again to a domain that keeps the {@code jms-service} that install added. */
    private boolean isAddedFactoryNeeded() {
        boolean keepsAddedBroker =
                record.get(BROKER_TYPE).equals(Optional.of("")) && domain.has(BROKER) && !domain.has(ADDED_BROKER);
        return keepsAddedBroker
                || domain.has(PayaraDomain.OTHER_TARGETS + "/resource-ref[@ref='" + DEFAULT_FACTORY + "']");
    }

    private static void useDefaultPool(DomainEdit edit) {
        edit.addPool(DEFAULT_POOL, OPENMQ_ADAPTER, DEFAULT_POOL_SIZE);
        edit.addFactory(DEFAULT_FACTORY, DEFAULT_POOL);
        edit.set(PayaraDomain.factory(DEFAULT_FACTORY), "pool-name", DEFAULT_POOL);
    }

    private void leadBeansToModule() {
        if (isLannerNamedForBeans()) {
            restoreBeansAdapter("");
        } else if (beansAdapter().equals(Adapter.NAME)) {
            edits.remember(BEANS_ADAPTER, domain.text(OWN_ADAPTER_PROPERTY + "/@value"));
            setBeansAdapter(Verb.SET.of("the system property " + ADAPTER_PROPERTY + " to jmsra"), OPENMQ_ADAPTER);
        }
    }

    private String beansAdapter() {
        return domain.resolve(domain.properties().getOrDefault(ADAPTER_PROPERTY, OPENMQ_ADAPTER));
    }

    private void restoreBroker(String type) {
        edits.add(Verb.TURN.of("OpenMQ on again"), edit -> {
            if (type.isEmpty()) {
                edit.remove(ADDED_BROKER);
            }
            edit.set(BROKER, "type", type.isEmpty() ? "EMBEDDED" : type);
        });
    }

    private void restoreDefaultFactory(String pool) {
        boolean poolWasAdded = record.get(POOL_ADAPTER).equals(Optional.of(""));
        edits.add(Verb.RESTORE.of(DEFAULT_FACTORY), edit -> {
            if (pool.isEmpty()) {
                edit.removeFactory(DEFAULT_FACTORY);
            } else {
                edit.set(PayaraDomain.factory(DEFAULT_FACTORY), "pool-name", pool);
            }
            if (poolWasAdded && !edit.has("//connector-resource[@pool-name='" + DEFAULT_POOL + "']")) {
                edit.remove(PayaraDomain.pool(DEFAULT_POOL));
            }
        });
    }

    private void restoreBeansAdapter(String adapter) {
        ServerChange change =
                (adapter.isEmpty() ? Verb.REMOVE : Verb.RESTORE).of("the system property " + ADAPTER_PROPERTY);
        setBeansAdapter(change, adapter);
    }

    private void setBeansAdapter(ServerChange change, String adapter) {
        edits.add(change, edit -> {
            edit.remove(OWN_ADAPTER_PROPERTY);
            if (!adapter.isEmpty()) {
                edit.add(SERVER, "system-property", "name", ADAPTER_PROPERTY, "value", adapter);
            }
        });
    }

    /** This and the next are how the first release made Lanner the default, with no record. */
    private boolean isDefaultFactoryOnLannersPool() {
        return domain.poolOf(DEFAULT_FACTORY).map(domain::adapterOf).equals(Optional.of(Adapter.NAME));
    }

    private boolean isLannerNamedForBeans() {
        return domain.text(OWN_ADAPTER_PROPERTY + "/@value").equals(Adapter.NAME);
    }
}
