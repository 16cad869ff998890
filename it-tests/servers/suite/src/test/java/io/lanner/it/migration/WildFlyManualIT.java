package io.lanner.it.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.it.server.AppServer;
import io.lanner.it.server.Manual;
import io.lanner.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands that the manual gives for WildFly, as they stand there. */
@EnabledIfSystemProperty(named = "lanner.server", matches = "wildfly")
@Tag("long")
class WildFlyManualIT {
    private static final String ORDERS = "java:/jms/queue/orders";

    @TempDir
    private Path directory;

    @Test
    void aBacklogMovesOverABridgeAndBothWaysOfAddingAQueueWork() throws IOException {
        try (WildFly server = (WildFly) AppServer.create("manual")) {
            String next = "<jms-queue name=\"ExpiryQueue\"";
            server.reconfigure(next, "<jms-queue name=\"orders\" entries=\"" + ORDERS + "\"/>" + next);
            server.start();
            Shop.deploy(server, Shop.withoutBeans("shop.war"), directory);
            Shop shop = new Shop(server, "shop");
            shop.send(ORDERS, "one");
            shop.send(ORDERS, "two");

            server.install();
            run(server, "messaging-activemq", ":add");
            await().atMost(AppServer.PATIENCE)
                    .untilAsserted(() -> assertThatThrownBy(() -> server.install("--default", "--dry-run"))
                            .hasMessageContaining("The jms-bridge backlog leads to Lanner"));
            run(server, "messaging-activemq", ":remove");
            run(server, "resource-adapters", ":add");
            server.install("--default");
            run(server, "lanner", ":add");

            assertThat(shop.receive(ORDERS, 2)).isEqualTo("one, two");
            shop.checkJoinsTransactions("java:/JmsXA", "java:/jms/queue/own");
            shop.checkJoinsTransactions("java:/JmsXA", "java:/jms/queue/invoices");
        }
    }

    private void run(WildFly server, String subsystem, String operation) throws IOException {
        String start = "/subsystem=" + subsystem;
        List<String> commands = Manual.commands("docs/wildfly.md", start).stream()
                .filter(rest -> rest.contains(operation))
                .map(rest -> start + rest)
                .toList();
        assertThat(commands).isNotEmpty();
        server.manage(Files.write(directory.resolve("manual.cli"), commands));
    }
}
