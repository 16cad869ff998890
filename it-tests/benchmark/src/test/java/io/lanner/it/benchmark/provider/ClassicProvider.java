package io.lanner.it.benchmark.provider;

import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** ActiveMQ Classic on KahaDB, without JMX or advisories. It creates queues on first use. */
record ClassicProvider(Tuning tuning) implements Provider {
    enum Tuning {
        NONE,
        /** Journal files are filled with zeros first, and a message is neither copied nor passed between threads. */
        DIRECT,
        /** As direct, but each sender writes its own message before it is dispatched, so that senders share syncs. */
        STORE_FIRST
    }

    @Override
    public Factories start(BrokerSpec spec) throws Exception {
        BrokerService broker = new BrokerService();
        broker.setBrokerName(spec.name());
        broker.setDataDirectoryFile(spec.data().toFile());
        broker.setUseJmx(false);
        broker.setAdvisorySupport(false);
        broker.setUseShutdownHook(false);
        broker.setPersistenceAdapter(store(spec));
        broker.setDestinationPolicy(policies());
        if (spec.port().isPresent()) {
            broker.addConnector(remoteUrl(spec.port().getAsInt()));
        }
        broker.start();
        return factories("vm://" + spec.name() + "?create=false&async=" + !isTuned());
    }

    @Override
    public Factories connect(int port) {
        return factories(remoteUrl(port));
    }

    private boolean isTuned() {
        return tuning != Tuning.NONE;
    }

    private KahaDBPersistenceAdapter store(BrokerSpec spec) {
        var store = new KahaDBPersistenceAdapter();
        store.setDirectory(spec.data().resolve("kahadb").toFile());
        store.setJournalDiskSyncStrategy("always");
        store.setConcurrentStoreAndDispatchQueues(tuning != Tuning.STORE_FIRST);
        if (isTuned()) {
            store.setPreallocationStrategy("zeros");
        }
        return store;
    }

    private PolicyMap policies() {
        PolicyEntry policy = new PolicyEntry();
        policy.setOptimizedDispatch(isTuned());
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(policy);
        return policies;
    }

    private static String remoteUrl(int port) {
        return "tcp://" + BrokerSpec.address(port);
    }

    private Factories factories(String url) {
        return new Factories(tune(new ActiveMQConnectionFactory(url)), tune(new ActiveMQXAConnectionFactory(url)));
    }

    private <F extends ActiveMQConnectionFactory> F tune(F factory) {
        factory.setWatchTopicAdvisories(false);
        if (isTuned()) {
            factory.setCopyMessageOnSend(false);
            factory.setAlwaysSessionAsync(false);
            factory.setDispatchAsync(false);
        }
        return factory;
    }
}
