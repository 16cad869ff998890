package io.lanner.it.benchmark.provider;

import static org.awaitility.Awaitility.await;

import io.lanner.it.child.ChildJvm;
import java.io.IOException;
import java.util.List;
import org.apache.activemq.artemis.core.config.ClusterConnectionConfiguration;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.ha.ReplicaPolicyConfiguration;
import org.apache.activemq.artemis.core.config.ha.ReplicatedPolicyConfiguration;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/** A primary and a backup that shares no disk with it. There is no TLS, and no third process to break a tie. */
final class ArtemisReplicas extends Replicas {
    private static final String PRIMARY = "primary";
    private static final String BACKUP = "backup";

    private final int primaryPort = Topology.freePort();
    private final int backupPort = Topology.freePort();
    private final ChildJvm primary;

    ArtemisReplicas(RunSettings run, List<String> queues) throws IOException {
        String names = String.join(",", queues);
        primary = RemoteBroker.start(
                run, "-" + PRIMARY, ArtemisReplicas.class, List.of(PRIMARY, primaryPort, backupPort, names));
        RemoteBroker.awaitReady(primary);
        RemoteBroker.awaitReady(RemoteBroker.start(
                run, "-" + BACKUP, ArtemisReplicas.class, List.of(BACKUP, backupPort, primaryPort, names)));
    }

    /** Takes the role, its port, the other's port, the queues and the run's settings. */
    public static void main(String[] arguments) throws Exception {
        RunSettings run = RemoteBroker.prepare(arguments, 4);
        String role = arguments[0];
        int port = Integer.parseInt(arguments[1]);
        BrokerSpec spec = BrokerSpec.listening(run.data().resolve(role), List.of(arguments[3].split(",", -1)), port);
        Configuration configuration = ((ArtemisProvider) run.contender().provider())
                .configure(spec)
                .setHAPolicyConfiguration(
                        role.equals(PRIMARY) ? new ReplicatedPolicyConfiguration() : new ReplicaPolicyConfiguration())
                .addConnectorConfiguration("own", ArtemisProvider.remoteUrl(port))
                .addConnectorConfiguration("other", ArtemisProvider.remoteUrl(Integer.parseInt(arguments[2])))
                .addClusterConfiguration(new ClusterConnectionConfiguration()
                        .setName("pair")
                        .setConnectorName("own")
                        .setStaticConnectors(List.of("other")));
        ActiveMQServer server =
                new EmbeddedActiveMQ().setConfiguration(configuration).start().getActiveMQServer();
        await().atMost(run.limit()).until(() -> role.equals(PRIMARY) ? server.isActive() : server.isReplicaSync());
        RemoteBroker.serve();
    }

    @Override
    public ChildJvm leader() {
        return primary;
    }

    /** It tries again every 100 ms rather than its usual 2 s, which is about as often as Lanner's client does. */
    @Override
    Factories factories() {
        return ArtemisProvider.factories("(" + ArtemisProvider.remoteUrl(primaryPort) + ","
                + ArtemisProvider.remoteUrl(backupPort) + ")?ha=true&reconnectAttempts=-1&retryInterval=100");
    }
}
