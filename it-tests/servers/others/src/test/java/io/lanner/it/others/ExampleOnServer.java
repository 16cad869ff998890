package io.lanner.it.others;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.InDoubt;
import io.lanner.api.QueueManager;
import io.lanner.it.others.app.Faults;
import io.lanner.it.others.app.NamingBean;
import io.lanner.it.others.app.OrderRelay;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.Manual;
import io.lanner.it.server.OrderService;
import io.lanner.it.server.ServerProcess;
import io.lanner.it.shop.Halting;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * The order example on a server that is set up with the manual's text. The example's own classes are unchanged; {@link Faults}
 * and {@link NamingBean} are added. The steps run in order, to spare server starts.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ExampleOnServer {
    /** Where the build has put the servers. */
    static final Path TARGET = Path.of("target").toAbsolutePath();

    static final Path JDK = Path.of(System.getProperty("java.home"));

    private static final int HTTP = 8080;
    private static final String WITH_FAULTS = """
            <ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
              <interceptors><interceptor><interceptor-class>%1$s</interceptor-class></interceptor></interceptors>
              <assembly-descriptor>
                <interceptor-binding><ejb-name>*</ejb-name><interceptor-class>%1$s</interceptor-class></interceptor-binding>
              </assembly-descriptor>
            </ejb-jar>
            """.formatted(Faults.class.getName());

    /** Has {@code lanner.rar} and {@code orders.war}, and keeps the server's logs after the test. */
    final Path directory = TARGET.resolve(getClass().getSimpleName());

    final int port = HTTP + AppServer.freeOffset(HTTP);

    private final OrderService orders = new OrderService(port);
    private ServerProcess server;
    private int boots;

    /** Does what the manual says to do before the first start. */
    abstract void configure() throws IOException;

    abstract ProcessBuilder command();

    /** Returns once the server that has just been launched serves the example. */
    abstract void awaitExample(ServerProcess launched, boolean firstBoot) throws IOException;

    /** Returns where the manual says that Lanner's data is. */
    abstract Path dataDirectory();

    Class<? extends OrderRelay> beanThatNamesLanner() {
        return NamingBean.class;
    }

    @BeforeAll
    void setUp() throws IOException {
        AppServer.deleteTree(directory);
        Files.createDirectories(directory);
        Files.copy(AppServer.ADAPTER, directory.resolve("lanner.rar"));
        ShrinkWrap.createFromZipFile(WebArchive.class, OrderService.WAR.toFile())
                .addClasses(Faults.class, Halting.class, OrderRelay.class, beanThatNamesLanner())
                .addAsWebInfResource(new StringAsset(WITH_FAULTS), "ejb-jar.xml")
                .addAsWebInfResource(new StringAsset(Manual.adapterBinding()), "jboss-ejb3.xml")
                .as(ZipExporter.class)
                .exportTo(directory.resolve("orders.war").toFile());
        configure();
        start();
    }

    @AfterAll
    void end() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    @Order(1)
    void anOrderIsDelivered() throws Exception {
        assertThat(orders.place("bells")).isEqualTo(202);

        assertThat(orders.awaitBooked(1)).containsExactly("bells");
        assertThat(OrderService.awaitEmptyQueue(dataDirectory())).isEqualTo(1);
    }

    @Test
    @Order(2)
    void aSendThatIsRolledBackNeverArrives() throws Exception {
        assertThat(orders.place("a glove before a blank line\n\njesses")).isEqualTo(400);
        assertThat(orders.place("a hood")).isEqualTo(202);

        assertThat(OrderService.awaitEmptyQueue(dataDirectory())).isEqualTo(2);
        assertThat(orders.awaitBooked(2)).containsExactly("a hood", "bells");
    }

    /** The message's id is the row's key, so the second insert succeeds only if the first was rolled back. */
    @Test
    @Order(3)
    void aDeliveryIsRolledBackAndRepeatedAfterTheBeanHasFailed() throws Exception {
        assertThat(orders.place(Faults.FAILS_ONCE)).isEqualTo(202);

        server.awaitOutput(Faults.booked(Faults.FAILS_ONCE, 1));
        server.awaitOutput(Faults.booked(Faults.FAILS_ONCE, 2));
        assertThat(OrderService.awaitEmptyQueue(dataDirectory())).isEqualTo(3);
        assertThat(orders.awaitBooked(3)).containsExactly("a hood", Faults.FAILS_ONCE, "bells");
    }

    @Test
    @Order(4)
    void aBeanThatNamesLannerWorksToo() {
        try (var factory = new LannerConnectionFactory("local:" + dataDirectory());
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue(OrderRelay.QUEUE), "a swivel");
        }

        assertThat(orders.awaitBooked(4)).contains("a swivel");
    }

    @Test
    @Order(5)
    void aSendThatWasDecidedBeforeACrashArrives() throws Exception {
        assertThatIOException().isThrownBy(() -> orders.place(Faults.HALTS));
        server.awaitExit();
        server.close();
        assertThat(inDoubt("embedded:")).hasSize(1);

        start();

        server.awaitOutput(Faults.booked(Faults.HALTS, 1));
        await().atMost(AppServer.PATIENCE).until(() -> inDoubt("local:"), List::isEmpty);
        assertThat(orders.place("a leash")).isEqualTo(202);
        server.awaitOutput(Faults.booked("a leash", 1));
    }

    /** Returns the manual's first block after a text. */
    static String fromManual(String text) {
        return Manual.blockAfter("docs/other-servers.md", text);
    }

    static String transactionManagerOption(String place) {
        return "-D" + Faults.TRANSACTION_MANAGER + "=" + place;
    }

    private List<InDoubt> inDoubt(String scheme) {
        try (QueueManager manager = Lanner.connect(scheme + dataDirectory())) {
            return manager.inDoubt();
        }
    }

    private void start() throws IOException {
        boots++;
        server =
                new ServerProcess(command().directory(directory.toFile()), directory.resolve("boot-" + boots + ".log"));
        awaitExample(server, boots == 1);
    }
}
