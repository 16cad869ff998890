package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.it.app.LateBean;
import io.lanner.it.app.LateDefinition;
import io.lanner.it.app.ResultBean;
import io.lanner.it.app.Sender;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.LannerJar;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import io.lanner.it.server.WildFly;
import jakarta.inject.Inject;
import jakarta.jms.DeliveryMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.container.test.api.RunAsClient;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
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
    private static final String NOT_BOUND = "'" + LateBean.NAME + "', and JNDI has no such name";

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
        AppServer server = SharedServer.server();
        server.deploy(definitionWar());
        server.deploy(beanWar("late"));
        server.undeploy(definitionWar());

        assertThatThrownBy(() -> server.deploy(beanWar("refused"))).isInstanceOf(IOException.class);
        assertThat(server.output()).contains(NOT_BOUND);
    }

    /** The first of these also meets the refused bean, which WildFly still resumes. */
    @Test
    @Order(6)
    @RunAsClient
    @EnabledIfSystemProperty(named = "lanner.server", matches = "wildfly")
    void wildFlyReloadsAndResumesWithThatBeanDeployed() throws IOException {
        WildFly server = (WildFly) SharedServer.server();
        server.removeFailed(beanWar("refused"));
        server.manage("reload");
        awaitDoctorOnTheLateBean(true);

        server.manage("reload --start-mode=suspend");
        awaitDoctorOnTheLateBean(false);
        server.manage(":resume");
        awaitDoctorOnTheLateBean(true);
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
        awaitDoctorOnTheLateBean(true);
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
        AppServer server = SharedServer.server();
        server.kill();
        try (QueueManager holder = Lanner.connect("embedded:" + server.dataDirectory())) {
            server.start();
            assertThat(server.output()).contains("Lanner cannot start.").doesNotContain("Delivering ");
            assertThat(holder.refresh("results").readers()).isZero();
        }

        server.awaitOutput("Delivering results to " + ResultBean.class.getName());
        awaitDoctorOnTheLateBean(true);
    }

    @Test
    @Order(11)
    @RunAsClient
    void theBeanStartsOnceItsQueueIsDefined() throws IOException {
        AppServer server = SharedServer.server();
        server.deploy(definitionWar());

        server.awaitOutput("Delivering late to " + LateBean.class.getName());
        awaitDoctorOnTheLateBean(false);
        server.undeploy(beanWar("late"));
        server.undeploy(definitionWar());
    }

    @Test
    @Order(12)
    @RunAsClient
    void undeploy(@ArquillianResource Deployer deployer) throws IOException {
        deployer.undeploy(APPLICATION);

        assertFalse(SharedServer.server().output().contains("did not end within"));
    }

    private static Path definitionWar() {
        return export(Wars.seeingTheAdapter("definition", LateDefinition.class));
    }

    private static Path beanWar(String name) {
        return export(Wars.of(name, LateBean.class));
    }

    private static Path export(WebArchive war) {
        Path file = SharedServer.server().dataDirectory().resolveSibling(war.getName());
        war.as(ZipExporter.class).exportTo(file.toFile(), true);
        return file;
    }

    private static void awaitDoctorOnTheLateBean(boolean reported) {
        await().atMost(AppServer.PATIENCE)
                .until(() -> LannerJar.BUILT
                                .doctor(SharedServer.server().dataDirectory())
                                .contains(NOT_BOUND)
                        == reported);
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
