package io.lanner.it;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueManager;
import io.lanner.it.app.BookingBean;
import io.lanner.it.app.BulletinBean;
import io.lanner.it.app.ClerkServlet;
import io.lanner.it.app.LedgerBean;
import io.lanner.it.app.Relay;
import io.lanner.it.app.RelayBean;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.ManagerProcess;
import io.lanner.it.server.WildFly;
import io.lanner.it.xa.StoppedQueues;
import io.lanner.jms.message.LannerQueue;
import io.lanner.jms.message.LannerTopic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A server of its own, whose adapter uses a {@code lanner.jar serve}. The steps run in order, to spare server starts. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RemoteManagerIT {
    private static final int PORT = 8030;
    private static final int GROUPS = 5;
    private static final String SETTINGS = """
            queue.notes.label=The clerk may send here
            queue.secrets.label=But not here
            queue.invoiced.maxDeliveries=0
            """;

    @TempDir
    private static Path directory;

    private static Path war;
    private static ManagerProcess manager;
    private static AppServer server;

    @BeforeAll
    static void prepare() throws IOException {
        war = directory.resolve("relays.war");
        Wars.seeingTheAdapter(
                        "relays",
                        Relay.class,
                        RelayBean.class,
                        LedgerBean.class,
                        BulletinBean.class,
                        ClerkServlet.class)
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        manager = new ManagerProcess(directory.resolve("manager"), PORT + AppServer.freeOffset(PORT), SETTINGS);
        ManagerProcess.addUser(manager.data(), ManagerProcess.USER);
        ManagerProcess.addUser(manager.data(), ClerkServlet.USER, "--send=notes", "--receive=" + LedgerBean.QUEUE);
        server = node("remote");
        server.setAdapterUrl(manager.url());
        server.setVariable("LANNER_URL", "memory:overridden");
    }

    @AfterEach
    void noPasswordIsLogged() throws IOException {
        assertThat(server.output().lines()).noneMatch(line -> line.contains(ManagerProcess.PASSWORD));
    }

    @AfterAll
    static void end() {
        server.close();
        manager.close();
    }

    @Test
    @Order(1)
    void theServerDeploysAndStopsWhileTheManagerIsAway() throws IOException {
        startAndDeploy(server);
        assertThat(send("url", "notes")).contains("Cannot connect to 127.0.0.1");

        server.stop();
        assertThat(server.output()).containsOnlyOnce("will keep trying").doesNotContain("Delivering ");
    }

    @Test
    @Order(2)
    void itBootsWithoutTheManagerAndBeansAndDefinitionsFollowOnceThatIsThere() throws IOException {
        server.start();
        manager.start();

        awaitBeans(server);
        try (QueueManager queues = Lanner.connect(manager.url())) {
            assertThat(queues.refresh(LedgerBean.QUEUE).properties().kind()).isEqualTo(QueueKind.TRANSACTIONAL);
        }
    }

    @Test
    @Order(3)
    void aGivenOrDefinedUserTakesThePlaceOfTheUrls() throws IOException {
        for (String clerk : List.of("argument", "definition")) {
            assertThat(send(clerk, "notes")).isEqualTo("sent");
            assertThat(send(clerk, "secrets")).contains("'clerk' has no right to send");
            assertThat(send("url", "secrets")).isEqualTo("sent");
        }
    }

    @Test
    @Order(4)
    void aBeanLosesAndDoublesNothingWhenTheManagerIsKilled() throws Exception {
        Relayed messages = new Relayed(manager.url(), 1000).sendTo(new LannerQueue(RelayBean.QUEUE));
        messages.awaitFirst();
        manager.kill();
        try (StoppedQueues left =
                StoppedQueues.copyOf(manager.data(), Files.createDirectory(directory.resolve("killed")))) {
            assertThat(left.browse(RelayBean.QUEUE))
                    .as("unfinished at the kill")
                    .isNotEmpty();
        }
        manager.start();

        assertThat(messages.collect().replies).containsExactlyInAnyOrderElementsOf(messages.sent);
        assertThat(send("url", "notes")).isEqualTo("sent");
    }

    @Test
    @Order(5)
    @EnabledIfSystemProperty(named = "lanner.server", matches = "wildfly")
    @Tag("long")
    void twoNodesKeepTheOrderAndShareADurableSubscription() throws Exception {
        try (AppServer second = node("second")) {
            second.setVariable("LANNER_URL", manager.url());
            startAndDeploy(second);
            awaitBeans(second);
            assertThat(second.output()).doesNotContain(WildFly.DEFAULT_NODE_ID_WARNING, ManagerProcess.PASSWORD);

            Relayed ledger = new Relayed(manager.url(), 200)
                    .sendTo(new LannerQueue(LedgerBean.QUEUE))
                    .collect();
            assertThat(ledger.replies).isEqualTo(ledger.sent);

            Relayed grouped = new Relayed(manager.url(), 300)
                    .sendTo(new LannerQueue(RelayBean.QUEUE), number -> "group " + number % GROUPS)
                    .collect();
            assertThat(grouped.replies).containsExactlyInAnyOrderElementsOf(grouped.sent);
            assertThat(grouped.replies.stream()
                            .collect(groupingBy(number -> number % GROUPS))
                            .values())
                    .allSatisfy(group -> assertThat(group).isSorted());

            Relayed bulletins = new Relayed(manager.url(), 100)
                    .sendTo(new LannerTopic(BulletinBean.TOPIC))
                    .collect();
            assertThat(bulletins.replies).containsExactlyInAnyOrderElementsOf(bulletins.sent);

            assertThat(List.of(ledger, grouped, bulletins))
                    .allSatisfy(each -> assertThat(each.nodes).hasSize(2));
        }
    }

    @Test
    @Order(6)
    @Tag("long")
    void recoveryCompletesBranchesAfterBothHaveCrashedHoweverLateTheManagerStarts() throws Exception {
        try (Bookings bookings = new Bookings(server, directory)) {
            bookings.deploy();
            awaitBean(server, BookingBean.ORDERS);
            bookings.killAtEachStep();
            manager.kill();
            bookings.assertEachStoppedAtItsStep(manager.data());
            server.start();
            bookings.awaitDatabaseRecovered();
            if (!(server instanceof WildFly)) {
                // Payara has made its one pass and emptied its log, so this boot knows of no decision.
                server.kill();
                server.start();
                server.awaitOutput("Recovery will be finished once the queue manager is there");
            }
            manager.start();
            awaitBean(server, BookingBean.ORDERS);

            bookings.assertRecovered();
            bookings.undeploy();
        }
    }

    @Test
    @Order(7)
    @Tag("long")
    void theServerStopsAfterItsBeansHaveLostTheManager() throws Exception {
        awaitBeans(server);
        manager.kill();
        server.awaitOutput("Reconnecting");
        server.stop();

        assertThat(server.output()).doesNotContain("did not end within");
        try (StoppedQueues left = new StoppedQueues(manager.data())) {
            assertThat(left.inDoubt()).isZero();
            assertThat(left.browse(BookingBean.ORDERS)).isEmpty();
        }
    }

    private static AppServer node(String name) throws IOException {
        AppServer node = AppServer.create(name);
        node.setVariable("JBOSS_TX_NODE_ID", name);
        return node;
    }

    private static void startAndDeploy(AppServer node) throws IOException {
        node.start();
        node.installAdapter();
        node.deploy(war);
    }

    private static void awaitBeans(AppServer node) {
        List.of(RelayBean.QUEUE, LedgerBean.QUEUE, BulletinBean.TOPIC)
                .forEach(destination -> awaitBean(node, destination));
    }

    private static void awaitBean(AppServer node, String destination) {
        node.awaitOutput("Delivering " + destination + " to ");
    }

    private static String send(String signOn, String queue) throws IOException {
        return server.get("/relays/send?as=" + signOn + "&queue=" + queue);
    }
}
