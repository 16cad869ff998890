package io.lanner.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.it.app.ResultBean;
import io.lanner.it.app.Sender;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import jakarta.inject.Inject;
import jakarta.jms.DeliveryMode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.container.test.api.RunAsClient;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** What outlives a redeployment and a kill, and what must not stop a boot. The steps run in order, some in the server and some beside it. */
@OnSharedServer
@ExtendWith(ArquillianExtension.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RestartIT {
    private static final String APPLICATION = "restart";

    @Inject
    private Sender sender;

    @Deployment(name = APPLICATION, managed = false)
    static WebArchive application() {
        return Wars.of(APPLICATION, ResultBean.class);
    }

    @Test
    @Order(1)
    @RunAsClient
    void deploy(@ArquillianResource Deployer deployer) throws IOException {
        deployer.deploy(APPLICATION);

        assertTrue(SharedServer.server().output().contains("Delivering results to " + ResultBean.class.getName()));
    }

    @Test
    @Order(2)
    void sendBeforeTheRedeployment() throws Exception {
        sendOneOfEach();
    }

    @Test
    @Order(3)
    @RunAsClient
    void redeployTheAdapterAndTheApplication(@ArquillianResource Deployer deployer) throws IOException {
        deployer.undeploy(APPLICATION);
        SharedServer.server().redeployAdapter();
        deploy(deployer);
    }

    @Test
    @Order(4)
    void aRedeploymentKeepsRecoverableMessagesAndTheBeanResumes() throws Exception {
        assertOnlyRecoverableSurvived();
    }

    @Test
    @Order(5)
    @RunAsClient
    void aRunningServerRefusesABeanWhoseQueueIsNoLongerDefined() throws IOException {
        WaitingBean.deployAndTakeItsQueueAway();
    }

    @Test
    @Order(6)
    @RunAsClient
    @EnabledIfSystemProperty(named = "lanner.server", matches = "wildfly")
    void wildFlyReloadsAndResumesWithThatBeanDeployed() throws IOException {
        WaitingBean.reloadAndResume();
    }

    @Test
    @Order(7)
    void sendBeforeTheKill() throws Exception {
        sendOneOfEach();
    }

    @Test
    @Order(8)
    @RunAsClient
    void killAndRestartTheServer() throws IOException {
        SharedServer.server().kill();
        SharedServer.server().start();

        assertTrue(SharedServer.server().output().contains("Delivering results to " + ResultBean.class.getName()));
        WaitingBean.awaitReported(true);
    }

    @Test
    @Order(9)
    void aKilledServerKeepsRecoverableMessagesAndLosesExpressOnes() throws Exception {
        assertOnlyRecoverableSurvived();
    }

    @Test
    @Order(10)
    @RunAsClient
    void itBootsWhileTheStoreIsLockedAndTheBeansFollow() throws IOException {
        WaitingBean.bootWhileTheStoreIsLocked();
    }

    @Test
    @Order(11)
    @RunAsClient
    void theBeanStartsOnceItsQueueIsDefined() throws IOException {
        WaitingBean.defineItsQueueAgain();
    }

    @Test
    @Order(12)
    @RunAsClient
    void undeploy(@ArquillianResource Deployer deployer) throws IOException {
        deployer.undeploy(APPLICATION);

        assertFalse(SharedServer.server().output().contains("did not end within"));
    }

    private void sendOneOfEach() throws Exception {
        sender.send("parked", "received already");
        assertEquals(List.of("received already"), sender.drain("parked"));
        sender.send("parked", "recoverable");
        sender.send("parked", "express", DeliveryMode.NON_PERSISTENT, Map.of());
        sender.commit(() -> sender.send("parked", "transactional", DeliveryMode.NON_PERSISTENT, Map.of()));
        sender.rollBack(() -> sender.send("parked", "rolled back"));
    }

    private void assertOnlyRecoverableSurvived() throws Exception {
        assertEquals(List.of("recoverable", "transactional"), sender.drain("parked"));
        sender.flushResults();
    }
}
