package io.lanner.it.migration;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.it.server.AppServer;
import io.lanner.it.shop.payara.FarewellListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server that is in use moves from its own broker to Lanner, back, and there again. Its application names no provider, and
 * is deployed once, at the beginning. The steps run in order, to spare server starts.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MigrationIT {
    private static final String LANNER = "Lanner";
    private static final String DURABLE = "durable subscriptions begin anew.*until then: \\S";
    private static final Idioms IDIOMS =
            System.getProperty("lanner.server").equals("wildfly") ? new WildFlyIdioms() : new PayaraIdioms();

    @TempDir
    private static Path directory;

    private static AppServer server;
    private static Shop shop;

    @BeforeAll
    static void deployOnTheServersOwnBroker() throws IOException {
        server = AppServer.create("migrating");
        shop = new Shop(server, "shop");
        IDIOMS.configure(server);
        server.start();
        WebArchive application = Shop.whole("shop.war");
        IDIOMS.extend(application);
        Shop.deploy(server, application, directory);
        IDIOMS.deployOthers(server, directory);
    }

    @AfterAll
    static void end() {
        server.close();
    }

    @Test
    @Order(1)
    void asAControlItRunsOnTheServersOwnBroker() throws IOException {
        assertRunsOn(IDIOMS.ownProvider());
    }

    @Test
    @Order(2)
    @Tag("long")
    void installRefusesWhileThatBrokerHoldsMessagesOrAPreparedBranch() throws IOException {
        shop.send(Shop.PARKED, "one");
        shop.send(Shop.PARKED, "two");
        assertThatThrownBy(() -> server.install("--default")).hasMessageContaining("2 in parked");

        crashAfterTheDecision();
        Map<Path, String> before = files();
        assertThatThrownBy(() -> server.install("--default"))
                // A broker may count the prepared one too.
                .hasMessageFindingMatch("[23] in parked")
                .hasMessageContaining("1 prepared transaction branch");
        assertThat(files()).isEqualTo(before);

        server.start();
        assertThat(shop.receive(Shop.PARKED, 3)).isEqualTo("one, two, decided");
    }

    @Test
    @Order(3)
    @EnabledIfSystemProperty(named = "lanner.server", matches = "payara")
    @Tag("long")
    void aMessageThatIsSentAfterTheFirstCheckStopsInstallToo() throws IOException {
        WebArchive application = ShrinkWrap.create(WebArchive.class, "late.war").addClass(FarewellListener.class);
        Path late = Shop.deploy(server, application, directory);

        assertThatThrownBy(() -> server.install("--default")).hasMessageContaining("1 in farewells");

        assertThat(server.configuration()).content().doesNotContain("name=\"lanner");
        assertRunsOn(IDIOMS.ownProvider());
        server.undeploy(late);
        assertThat(shop.receive("named farewells", 2)).isEqualTo("late, late");
    }

    @Test
    @Order(4)
    void afterInstallOnTheRunningServerItRunsOnLanner() throws IOException {
        assertThat(server.install("--default"))
                .contains("The deployment shop", "The queue incoming", "needs no restart")
                .containsPattern(DURABLE);

        assertRunsOn(LANNER);
        assertThat(server.install("--default")).contains("Changed nothing.");
    }

    @Test
    @Order(5)
    @Tag("long")
    void uninstallRefusesWhileLannerHoldsAPreparedBranchAndRecoveryCommitsThat() throws IOException {
        crashAfterTheDecision();
        String before = Files.readString(server.configuration());

        assertThatThrownBy(server::uninstall).hasMessageContaining("Lanner holds 1 prepared transaction branch");
        assertThat(server.configuration()).hasContent(before);

        server.start();
        assertThat(shop.receive(Shop.PARKED, 1)).isEqualTo("decided");
        assertRunsOn(LANNER);
    }

    @Test
    @Order(6)
    @Tag("long")
    void afterUninstallItRunsOnTheOldBrokerAndTheDataStays() throws IOException {
        shop.send(Shop.PARKED, "kept");

        assertThat(server.uninstall()).contains("with 1 message.", "Removed lanner.rar.", "needs no restart");

        assertRunsOn(IDIOMS.ownProvider());
        assertThat(server.uninstall()).contains("Changed nothing.");
    }

    @Test
    @Order(7)
    @Tag("long")
    void aDryRunSaysWhatWouldChangeAndChangesNothing() throws IOException {
        server.stop();
        Map<Path, String> before = files();

        assertThat(server.install("--default", "--dry-run"))
                .contains("The deployment shop", "The queue incoming", "Would deploy lanner.rar.", "dry run")
                .containsPattern(DURABLE);

        assertThat(files()).isEqualTo(before);
    }

    @Test
    @Order(8)
    @Tag("long")
    void afterInstallOnTheStoppedServerItRunsOnLannerAgain() throws IOException {
        server.install("--default");
        server.start();

        assertRunsOn(LANNER);
        assertThat(shop.receive(Shop.PARKED, 1)).isEqualTo("kept");
    }

    @Test
    @Order(9)
    void aSecondApplicationWithTheSameNamesHasItsOwnQueuesInEveryRelease() throws IOException {
        String own = "java:app/jms/unnamed";
        shop.send(own, "the shop's");
        Path first = Shop.deploy(server, Shop.withoutBeans("branch-1.0.war"), directory);
        new Shop(server, "branch-1.0").checkDefinitions(LANNER);
        new Shop(server, "branch-1.0").send(own, "the branch's");

        server.undeploy(first);
        Shop.deploy(server, Shop.withoutBeans("branch-1.1.war"), directory);

        assertThat(new Shop(server, "branch-1.1").receive(own, 1)).isEqualTo("the branch's");
        assertThat(shop.receive(own, 1)).isEqualTo("the shop's");
        shop.checkDefinitions(LANNER);
    }

    private static void assertRunsOn(String provider) throws IOException {
        shop.checkDefinitions(provider);
        shop.checkBeans();
        IDIOMS.check(shop, provider);
    }

    private static void crashAfterTheDecision() {
        assertThatThrownBy(() -> shop.ask("crash", IDIOMS.xaFactory(), Shop.PARKED, IDIOMS.transactionManager()))
                .hasCauseInstanceOf(IOException.class);
        server.kill();
    }

    /** Returns the size and time of everything in the server's own directory. */
    private static Map<Path, String> files() throws IOException {
        try (Stream<Path> files = Files.walk(server.configuration().getParent().getParent())) {
            return files.collect(toMap(
                    file -> file,
                    file -> file.toFile().length() + " " + file.toFile().lastModified()));
        }
    }
}
