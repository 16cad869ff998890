package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.it.app.LateBean;
import io.lanner.it.app.LateDefinition;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.LannerJar;
import io.lanner.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Path;

/** A deployed bean that cannot start again, because the application that defines its queue is gone. */
record WaitingBean(AppServer server, Path beanWar, Path definitionWar) {
    private static final String NOT_BOUND = "'" + LateBean.NAME + "', and JNDI has no such name";

    /** Also asserts that the running server refuses another such bean. */
    static WaitingBean deployAndTakeItsQueueAway(AppServer server, Path directory) throws IOException {
        Path definition = Wars.export(Wars.seeingTheAdapter("definition", LateDefinition.class), directory);
        Path bean = Wars.export(Wars.of("late", LateBean.class), directory);
        Path refused = Wars.export(Wars.of("refused", LateBean.class), directory);
        server.deploy(definition);
        server.deploy(bean);
        server.undeploy(definition);

        assertThatThrownBy(() -> server.deploy(refused)).isInstanceOf(IOException.class);
        assertThat(server.output()).contains(NOT_BOUND);
        if (server instanceof WildFly wildFly) {
            // Left to itself, WildFly would resume the refused bean after a reload, and exit.
            wildFly.removeFailed(refused);
        }
        return new WaitingBean(server, bean, definition);
    }

    /** Waits until {@code doctor} reports the bean, or no longer does. */
    void awaitReported(boolean reported) {
        await().atMost(AppServer.PATIENCE)
                .until(() -> LannerJar.BUILT.doctor(server.dataDirectory()).contains(NOT_BOUND) == reported);
    }

    /** Leaves the server without either application. */
    void assertItStartsOnceItsQueueIsDefined() throws IOException {
        server.deploy(definitionWar);

        server.awaitOutput("Delivering late to " + LateBean.class.getName());
        awaitReported(false);
        server.undeploy(beanWar);
        server.undeploy(definitionWar);
    }
}
