package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.it.app.LateBean;
import io.lanner.it.app.LateDefinition;
import io.lanner.it.app.ResultBean;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.LannerJar;
import io.lanner.it.server.SharedServer;
import io.lanner.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/**
 * {@link RestartIT}'s steps with a bean that cannot start, because the application that defines its queue is gone. They
 * use classes that the server could not load with that test.
 */
final class WaitingBean {
    private static final String NOT_BOUND = "'" + LateBean.NAME + "', and JNDI has no such name";

    private WaitingBean() {}

    static void deployAndTakeItsQueueAway() throws IOException {
        AppServer server = SharedServer.server();
        server.deploy(definitionWar());
        server.deploy(beanWar("late"));
        server.undeploy(definitionWar());

        assertThatThrownBy(() -> server.deploy(beanWar("refused"))).isInstanceOf(IOException.class);
        assertThat(server.output()).contains(NOT_BOUND);
    }

    static void reloadAndResume() throws IOException {
        WildFly server = (WildFly) SharedServer.server();
        // Left to itself, WildFly would resume the refused bean, and exit.
        server.removeFailed(beanWar("refused"));
        server.reload("normal");
        awaitReported(true);

        server.reload("suspend");
        awaitReported(false);
        server.manage(":resume");
        awaitReported(true);
    }

    static void bootWhileTheStoreIsLocked() throws IOException {
        AppServer server = SharedServer.server();
        server.kill();
        try (QueueManager holder = Lanner.connect("embedded:" + server.dataDirectory())) {
            server.start();
            assertThat(server.output()).contains("Lanner cannot start.").doesNotContain("Delivering ");
            assertThat(holder.refresh("results").readers()).isZero();
        }

        server.awaitOutput("Delivering results to " + ResultBean.class.getName());
        awaitReported(true);
    }

    static void defineItsQueueAgain() throws IOException {
        AppServer server = SharedServer.server();
        server.deploy(definitionWar());

        server.awaitOutput("Delivering late to " + LateBean.class.getName());
        awaitReported(false);
        server.undeploy(beanWar("late"));
        server.undeploy(definitionWar());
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

    static void awaitReported(boolean reported) {
        await().atMost(AppServer.PATIENCE)
                .until(() -> LannerJar.BUILT
                                .doctor(SharedServer.server().dataDirectory())
                                .contains(NOT_BOUND)
                        == reported);
    }
}
