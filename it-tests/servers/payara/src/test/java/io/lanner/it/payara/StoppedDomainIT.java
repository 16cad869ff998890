package io.lanner.it.payara;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.install.Installer;
import io.lanner.install.ServerChecks;
import io.lanner.install.common.Report;
import io.lanner.install.common.Request;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.LannerJar;
import io.lanner.it.server.Manual;
import io.lanner.it.server.Payara;
import io.lanner.it.server.ServerProcess;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** {@code install} and {@code uninstall} on a domain that is never started. */
class StoppedDomainIT {
    private static final Path HOME = Path.of(System.getProperty("lanner.server.home"));
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @TempDir
    private Path directory;

    private Payara server;
    private Path domain;
    private int brokerPort;

    @BeforeEach
    void createDomain() throws IOException {
        server = (Payara) AppServer.create("stopped");
        brokerPort = server.enableBroker();
        server.reconfigure("</servers>", "</servers><applications></applications>");
        domain = server.dataDirectory().getParent();
    }

    @Test
    void uninstallUndoesOnlyWhatInstallDid() throws Exception {
        server.reconfigure("</server>", property("com.sun.enterprise.connectors.inbound.ramid", "other") + "</server>");
        List<String> before = settings();

        Installer.install(request(HOME));
        assertThat(settings()).anyMatch(setting -> setting.contains("value=\"jmsra\""));
        server.reconfigure("</server>", property("later", "kept") + "</server>");
        Installer.uninstall(request(HOME));

        before.add("/domain/servers/server/system-property name=\"later\" value=\"kept\"");
        assertThat(settings()).containsExactlyInAnyOrderElementsOf(before);
        try (Stream<Path> files = Files.walk(domain)) {
            assertThat(files.map(domain::relativize).map(Path::toString)).noneMatch(file -> file.contains("lanner"));
        }
    }

    @Test
    void theAdapterStaysForAResourceThatWasMadeForIt() throws Exception {
        Installer.install(request(HOME));
        String queue =
                "<admin-object-resource jndi-name=\"jms/own\" res-adapter=\"lanner\" res-type=\"jakarta.jms.Queue\"/>";
        server.reconfigure("</resources>", queue + "</resources>");

        Report first = Installer.uninstall(request(HOME));
        assertThat(first.changes()).contains("Turned OpenMQ on again.").doesNotContain("Removed lanner.rar.");
        assertThat(first.remarks()).anyMatch(remark -> remark.contains("jms/own"));

        server.reconfigure("res-adapter=\"lanner\"", "res-adapter=\"jmsra\"");
        assertThat(Installer.uninstall(request(HOME)).changes())
                .contains("Removed lanner.rar.", "Turned XA recovery off again.");
    }

    @Test
    void aDomainThatTheFirstReleaseSetUpIsUpgradedAndUninstalled() throws Exception {
        String xml = Files.readString(server.configuration());
        Files.writeString(
                server.configuration(), xml.replaceFirst("<transaction-service ", "$0automatic-recovery=\"true\" "));
        List<String> stock = settings();
        Installer.install(request(HOME));
        List<String> installed = settings();
        Installer.uninstall(request(HOME));

        // That release kept no record, left OpenMQ on, and pointed both defaults at the adapter.
        Installer.install(new Request(HOME, domain, null, false, false, null, null, null));
        Files.writeString(domain.resolve("applications/lanner/META-INF/ra.xml"), "<older/>");
        server.reconfigure("pool-name=\"jms/__defaultConnectionFactory-Connection-Pool\"", "pool-name=\"lanner\"");
        server.reconfigure(
                "</server>", property("com.sun.enterprise.connectors.inbound.ramid", "lanner") + "</server>");

        assertThat(Installer.install(request(HOME)).changes()).contains("Replaced lanner.rar.");
        assertThat(settings()).containsExactlyInAnyOrderElementsOf(installed);
        Installer.uninstall(request(HOME));
        assertThat(settings()).containsExactlyInAnyOrderElementsOf(stock);
    }

    @Test
    void aFailurePartWayLeavesTheConfigurationAndARepeatDoesTheRest() throws IOException {
        String before = Files.readString(server.configuration());
        Path obstacle = Files.createFile(domain.resolve("lib/lanner"));

        assertThatThrownBy(() -> Installer.install(request(HOME))).hasMessageContaining(obstacle.toString());
        assertThat(server.configuration()).hasContent(before);

        Files.delete(obstacle);
        assertThat(Installer.install(request(HOME)).changes()).contains("Deployed lanner.rar.", "Turned OpenMQ off.");
    }

    @Test
    void aMissingModuleIsReportedAndPutBack() throws IOException {
        Installer.install(request(HOME));
        Files.delete(domain.resolve("lib/lanner/lanner-payara.jar"));
        assertThat(ServerChecks.of(server.dataDirectory(), null))
                .singleElement()
                .asString()
                .contains("lanner-payara.jar is missing");

        Installer.install(request(HOME));

        assertThat(ServerChecks.of(server.dataDirectory(), null)).isEmpty();
    }

    @Test
    void aPayaraThatLacksWhatTheModuleUsesIsRefused() throws IOException {
        Path client = Files.createDirectories(directory.resolve("glassfish/lib/client"));
        Files.createFile(client.resolve("appserver-cli.jar"));
        Path modules = Files.createDirectory(directory.resolve("glassfish/modules"));
        for (String module : List.of("javassist.jar", "connectors-runtime.jar")) {
            Files.copy(HOME.resolve("glassfish/modules").resolve(module), modules.resolve(module));
        }
        String before = Files.readString(server.configuration());

        assertThatThrownBy(() -> Installer.install(request(directory)))
                .hasMessageContaining("this version of Payara. It lacks com.sun.");

        assertThat(server.configuration()).hasContent(before);
    }

    @Test
    void messagesInOpenMqAreRefusedUntilTheManualsProgramHasMovedThem() throws Exception {
        try (ServerProcess broker = startBroker()) {
            sendToOpenMq("first", "second");
            assertThatThrownBy(() -> Installer.install(request(HOME))).hasMessageContaining("(2 in orders)");

            Path program = Manual.root().resolve("examples/openmq/src/main/java/io/lanner/examples/openmq/Move.java");
            String classPath = String.join(
                    File.pathSeparator, LannerJar.BUILT.file().toString(), library("imq.jar"), library("jms.jar"));
            ServerProcess.run(new ProcessBuilder(
                    JAVA,
                    "-cp",
                    classPath,
                    program.toString(),
                    "127.0.0.1:" + brokerPort,
                    "embedded:" + server.dataDirectory(),
                    "orders"));
        }

        assertThat(Installer.install(request(HOME)).changes()).contains("Turned OpenMQ off.");
        try (var lanner = new LannerConnectionFactory("embedded:" + server.dataDirectory());
                JMSContext context = lanner.createContext();
                JMSConsumer orders = context.createConsumer(context.createQueue("orders"))) {
            for (String text : List.of("first", "second")) {
                Message moved = orders.receiveNoWait();
                assertThat(moved.getBody(String.class)).isEqualTo(text);
                assertThat(moved.getStringProperty("customer")).isEqualTo("till");
                assertThat(moved.getJMSPriority()).isEqualTo(7);
            }
        }
    }

    private ServerProcess startBroker() throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA, "-cp", library("imqbroker.jar")));
        command.addAll(AppServer.QUICK_START);
        command.addAll(List.of("-Dimq.home=" + HOME.resolve("mq"), "-Dimq.varhome=" + domain.resolve("imq")));
        command.addAll(List.of("com.sun.messaging.jmq.jmsserver.Broker", "-tty", "-port", "" + brokerPort));
        command.addAll(List.of("-Dimq.hostname=127.0.0.1", "-Dimq.jmx.enabled=false"));
        ServerProcess broker = new ServerProcess(new ProcessBuilder(command), directory.resolve("broker.log"));
        broker.awaitOutput("[B1039]");
        return broker;
    }

    private void sendToOpenMq(String... texts) throws Exception {
        URL[] client = {Path.of(library("imq.jar")).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(client, getClass().getClassLoader())) {
            Object factory = loader.loadClass("com.sun.messaging.ConnectionFactory")
                    .getConstructor()
                    .newInstance();
            factory.getClass()
                    .getMethod("setProperty", String.class, String.class)
                    .invoke(factory, "imqAddressList", "127.0.0.1:" + brokerPort);
            try (JMSContext context = ((ConnectionFactory) factory).createContext()) {
                for (String text : texts) {
                    context.createProducer()
                            .setPriority(7)
                            .setProperty("customer", "till")
                            .send(context.createQueue("orders"), text);
                }
            }
        }
    }

    private Request request(Path home) {
        return new Request(home, domain, null, true, false, null, null, null);
    }

    /** Returns each element of the configuration as its path and attributes, whatever the layout. */
    private List<String> settings() throws Exception {
        List<String> settings = new ArrayList<>();
        Element root = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(server.configuration().toFile())
                .getDocumentElement();
        collect(root, "", settings);
        return settings;
    }

    private static void collect(Element element, String parent, List<String> settings) {
        String path = parent + "/" + element.getTagName();
        StringBuilder setting = new StringBuilder(path);
        for (int i = 0; i < element.getAttributes().getLength(); i++) {
            setting.append(' ').append(element.getAttributes().item(i));
        }
        settings.add(setting.toString());
        for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element inner) {
                collect(inner, path, settings);
            }
        }
    }

    private static String library(String jar) {
        return HOME.resolve("mq/lib").resolve(jar).toString();
    }

    private static String property(String name, String value) {
        return "<system-property name=\"%s\" value=\"%s\"/>".formatted(name, value);
    }
}
