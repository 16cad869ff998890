package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.it.app.ParkingServlet;
import io.lanner.it.app.ResultBean;
import io.lanner.it.app.RoundTripServlet;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import io.lanner.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What outlives a redeployment and a kill, and what must not stop a boot. */
@OnSharedServer
class RestartIT {
    private static final String DELIVERING = "Delivering results to " + ResultBean.class.getName();

    private final AppServer server = SharedServer.server();

    @TempDir
    private Path directory;

    private Path war;

    @BeforeEach
    void deploy() throws IOException {
        war = Wars.export(
                Wars.of("restart", ResultBean.class, RoundTripServlet.class, ParkingServlet.class), directory);
        server.deploy(war);
    }

    @AfterEach
    void undeploy() throws IOException {
        server.undeploy(war);

        assertThat(server.output()).doesNotContain("did not end within");
    }

    @Test
    void aRedeploymentKeepsRecoverableMessagesAndTheBeanResumes() throws IOException {
        sendOneOfEach();

        server.undeploy(war);
        server.redeployAdapter();
        server.deploy(war);

        assertOnlyRecoverableSurvivedAndTheBeanResumed();
    }

    @Test
    void aKilledServerLosesOnlyExpressMessagesAndBootsThoughABeansQueueIsGone() throws IOException {
        WaitingBean waiting = WaitingBean.deployAndTakeItsQueueAway(server, directory);
        sendOneOfEach();

        server.kill();
        server.start();

        assertThat(server.output()).contains(DELIVERING);
        assertOnlyRecoverableSurvivedAndTheBeanResumed();
        waiting.awaitReported(true);
        waiting.assertItStartsOnceItsQueueIsDefined();
    }

    @Test
    @Tag("long")
    void itBootsWhileTheStoreIsLockedAndTheBeansFollow() throws IOException {
        WaitingBean waiting = WaitingBean.deployAndTakeItsQueueAway(server, directory);
        server.kill();

        try (QueueManager holder = Lanner.connect("embedded:" + server.dataDirectory())) {
            server.start();
            assertThat(server.output()).contains("Lanner cannot start.").doesNotContain("Delivering ");
            assertThat(holder.refresh("results").readers()).isZero();
        }

        server.awaitOutput(DELIVERING);
        waiting.awaitReported(true);
        waiting.assertItStartsOnceItsQueueIsDefined();
    }

    @Test
    @Tag("long")
    @EnabledIfSystemProperty(named = "lanner.server", matches = "wildfly")
    void wildFlyReloadsAndResumesThoughABeansQueueIsGone() throws IOException {
        WildFly wildFly = (WildFly) server;
        WaitingBean waiting = WaitingBean.deployAndTakeItsQueueAway(server, directory);

        wildFly.reload("normal");
        waiting.awaitReported(true);

        wildFly.reload("suspend");
        waiting.awaitReported(false);
        wildFly.manage(":resume");
        waiting.awaitReported(true);
        waiting.assertItStartsOnceItsQueueIsDefined();
    }

    private void sendOneOfEach() throws IOException {
        assertThat(server.get("/restart/send-and-drain").lines()).containsExactly("received already");
        server.get("/restart/send-one-of-each");
    }

    private void assertOnlyRecoverableSurvivedAndTheBeanResumed() throws IOException {
        assertThat(server.get("/restart/drain").lines()).containsExactly("recoverable", "transactional");
        server.get("/restart/round-trip");
    }
}
