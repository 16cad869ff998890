package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.install.ServerChecks;
import io.lanner.it.app.PortableBean;
import io.lanner.it.app.PortableServlet;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.LannerJar;
import io.lanner.it.server.OrderService;
import io.lanner.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** {@code lanner.jar install} on a stock server of its own. The steps run in order, to spare server starts. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstallIT {
    private static final boolean PAYARA = System.getProperty("lanner.server").equals("payara");

    /** Payara adds this by itself only along with its broker, which the tests keep off since it listens everywhere. */
    private static final String PAYARAS_OWN_FACTORY = """
            <connector-connection-pool name="own" resource-adapter-name="jmsra"
                connection-definition-name="jakarta.jms.ConnectionFactory"/>
            <connector-resource jndi-name="jms/__defaultConnectionFactory" pool-name="own" object-type="system-all-req"/>
            """;

    /** Payara refuses to disable an application that has failed to load, and that must not stop install. */
    private static final String BROKEN_APPLICATION = """
            <applications>
              <application name="broken" object-type="user" location="${com.sun.aas.instanceRootURI}/applications/broken/">
                <module name="broken"><engine sniffer="web"/></module>
              </application>
            </applications>
            """;

    @TempDir
    private static Path directory;

    private static AppServer server;
    private static Path queues;
    private static LannerJar nextRelease;

    @BeforeAll
    static void prepare() throws IOException {
        server = AppServer.create("stock");
        if (PAYARA) {
            String reference = "<resource-ref ref=\"jdbc/__default\" />";
            server.reconfigure("</resources>", PAYARAS_OWN_FACTORY + "</resources>");
            server.reconfigure(reference, reference + "<resource-ref ref=\"jms/__defaultConnectionFactory\"/>");
            server.reconfigure("</servers>", "</servers>" + BROKEN_APPLICATION);
            server.reconfigure("</server>", "<application-ref ref=\"broken\" virtual-servers=\"server\"/></server>");
        }
        nextRelease = LannerJar.BUILT.nextRelease(directory);
        queues = directory.resolve("queues");
        Path url = Files.writeString(directory.resolve("url"), "embedded:" + queues + "\n");
        server.setVariable("LANNER_URL_FILE", url.toString());
    }

    @AfterAll
    static void end() {
        server.close();
    }

    @Test
    @Order(1)
    void theChecksFindWhatAStockServerLacks() {
        String lack = PAYARA ? "XA recovery is turned off" : "transaction node id";
        Path home = Path.of(System.getProperty("lanner.server.home"));

        assertThat(findings()).singleElement().asString().contains(lack, "lanner.jar install");
        assertThat(ServerChecks.of(queues, home)).singleElement().asString().contains(lack, home.toString());
        assertThat(ServerChecks.of(queues, null)).isEmpty();
    }

    @Test
    @Order(2)
    void aStoppedServerIsSetUpAndLeftStopped() throws IOException {
        assertThat(server.install())
                .contains("Deployed lanner.rar.", "needs no restart")
                .contains(PAYARA ? "Turned XA recovery on." : "Set the transaction node id")
                .doesNotContain("the default");

        assertThat(server.isListening()).isFalse();
        assertThat(findings()).isEmpty();
        assertARepeatChangesNothing();
    }

    @Test
    @Order(3)
    void aWarThatNamesNoProviderGetsLannerOnceThatIsTheDefault() throws IOException {
        Path war = directory.resolve("portable.war");
        ShrinkWrap.create(WebArchive.class)
                .addClasses(PortableBean.class, PortableServlet.class)
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml")
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        server.start();
        assertThat(server.output()).doesNotContain(WildFly.DEFAULT_NODE_ID_WARNING);

        assertThat(server.install("--default"))
                .contains("the default connection factory", "the default adapter")
                .doesNotContain("lanner.rar");
        // Payara asks for a restart in case an application has looked up its own factory, and none has.
        server.deploy(war);

        assertThat(server.get("/portable/provider")).isEqualTo("Lanner");
        assertARepeatChangesNothing("--default");
    }

    @Test
    @Order(4)
    void theExampleBooksOrdersInTheServersDatabase() throws Exception {
        server.deploy(OrderService.WAR);
        try {
            OrderService orders = new OrderService(server.httpPort());

            assertThat(orders.place(" ")).isEqualTo(400);
            assertThat(orders.place("a glove that is taken back\n\njesses")).isEqualTo(400);
            assertThat(orders.place("bells")).isEqualTo(202);
            assertThat(orders.place("a hood'); DROP TABLE booked_order; --")).isEqualTo(202);

            assertThat(orders.awaitBooked(2)).containsExactly("a hood'); DROP TABLE booked_order; --", "bells");
            assertThat(OrderService.awaitEmptyQueue(queues)).isEqualTo(2);
        } finally {
            server.undeploy(OrderService.WAR);
        }
    }

    @Test
    @Order(4)
    void theUrlCameFromTheFile() {
        assertThat(queues.resolve("store")).isDirectory();
        assertThat(server.dataDirectory()).doesNotExist();
    }

    @Test
    @Order(5)
    void theNextReleaseReplacesOnlyTheAdapter() throws IOException {
        String report = server.install(nextRelease, "--json");

        assertThat(report).contains("\"changes\":[\"Replaced lanner.rar.\"]", "\"restartNeeded\":" + PAYARA);
        if (PAYARA) {
            server.kill();
            server.start();
        }
        assertThat(server.get("/portable/provider")).isEqualTo("Lanner");
    }

    @Test
    @Order(6)
    @EnabledIfSystemProperty(named = "lanner.server", matches = "wildfly")
    void theNodeIdStaysWhileTheServerRunsAndAfterACrash() throws IOException {
        String xml = Files.readString(server.configuration());
        Files.writeString(server.configuration(), xml.replaceFirst("(jboss\\.tx\\.node\\.id:)\\w+", "$11"));
        assertThat(server.install(nextRelease)).contains("node id is still the default", "WildFly is running");

        server.kill();
        assertThat(server.install(nextRelease)).contains("node id is still the default", "did not stop cleanly");
        assertThat(findings()).hasSize(1);
    }

    private static void assertARepeatChangesNothing(String... options) throws IOException {
        String before = Files.readString(server.configuration());

        assertThat(server.install(options)).contains("Changed nothing.");
        assertThat(server.configuration()).hasContent(before);
    }

    private static List<String> findings() {
        return ServerChecks.of(server.dataDirectory(), null);
    }
}
