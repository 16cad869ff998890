package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.app.DefinedBean;
import io.lanner.it.app.Relay;
import io.lanner.it.app.RelayBean;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.ManagerProcess;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The adapter's own queue manager on the network. {@link RedeployIT} shows that undeploying frees its port and threads. */
@OnSharedServer
class ListeningIT {
    private final AppServer server = SharedServer.server();

    @Test
    void aRemoteClientsMessageReachesABeanWhoseReplyIsForwardedToAPeer(@TempDir Path directory) throws IOException {
        Path war = directory.resolve("listening.war");
        // With definitions, for each of which WildFly starts another adapter.
        Wars.seeingTheAdapter("listening", Relay.class, RelayBean.class, DefinedBean.class)
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        String settings = "name=warehouse\nqueue.picked.label=Replies";
        server.deploy(war);
        try (ManagerProcess peer = new ManagerProcess(directory.resolve("peer"), SharedServer.peerPort(), settings);
                var adapters = new LannerConnectionFactory(ManagerProcess.url(SharedServer.listenPort()));
                var peers = new LannerConnectionFactory(peer.url())) {
            JMSContext near = adapters.createContext();
            near.createProducer()
                    .setJMSReplyTo(near.createQueue("warehouse\\private$\\picked"))
                    .send(near.createQueue(RelayBean.QUEUE), "a lure");
            ManagerProcess.addUser(peer.data(), ManagerProcess.USER);
            peer.start();

            JMSContext far = peers.createContext();
            assertThat(far.createConsumer(far.createQueue("picked"))
                            .receiveBody(String.class, AppServer.PATIENCE.toMillis()))
                    .isEqualTo("a lure");
        } finally {
            server.undeploy(war);
        }
    }
}
