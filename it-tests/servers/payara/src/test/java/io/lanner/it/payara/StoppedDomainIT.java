package io.lanner.it.payara;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.install.Installer;
import io.lanner.install.ServerChecks;
import io.lanner.install.common.InstallReport;
import io.lanner.install.common.InstallRequest;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.LannerJar;
import io.lanner.it.server.Manual;
import io.lanner.it.server.Payara;
import io.lanner.it.server.ServerProcess;
import io.lanner.it.shop.payara.RemoteBean;
import io.lanner.it.shop.payara.RemoteFactory;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** {@code install} and {@code uninstall} on a domain that is never started. */
class StoppedDomainIT {
    private static final Path HOME = Path.of(System.getProperty("lanner.server.home"));
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final String BEANS_ADAPTER = "com.sun.enterprise.connectors.inbound.ramid";
    private static final String DEFAULT_POOL = "name=\"jms/__defaultConnectionFactory-Connection-Pool\"";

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
        server.reconfigure("</servers>", "</servers>" + property(BEANS_ADAPTER, "lanner"));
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

        InstallReport first = Installer.uninstall(request(HOME));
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
        Installer.install(new InstallRequest(HOME, domain, null, false, false, null, null, null));
        Files.writeString(domain.resolve("applications/lanner/META-INF/ra.xml"), "<older/>");
        server.reconfigure("pool-name=\"jms/__defaultConnectionFactory-Connection-Pool\"", "pool-name=\"lanner\"");
        server.reconfigure("</server>", property(BEANS_ADAPTER, "lanner") + "</server>");

        rewrite(
                "(<connector-connection-pool [^>]*name=\"lanner\"[^>]*)/>",
                "$1><property name=\"clientId\" value=\"till\"/><property name=\"user\" value=\"shop\"/>"
                        + "</connector-connection-pool>");

        assertThat(Installer.install(request(HOME)).changes()).contains("Replaced lanner.rar.");
        Predicate<String> notOfPool = setting -> !setting.contains("/connector-connection-pool");
        assertThat(settings())
                .filteredOn(notOfPool)
                .containsExactlyInAnyOrderElementsOf(
                        installed.stream().filter(notOfPool).toList());
        assertThat(settings())
                .anyMatch(setting -> setting.contains(" " + DEFAULT_POOL) && setting.contains("max-pool-size=\"1000\""))
                .filteredOn(setting -> setting.contains("value=\"till\"") || setting.contains("value=\"shop\""))
                .as("in both pools")
                .hasSize(4);
        Installer.uninstall(request(HOME));
        assertThat(settings()).containsExactlyInAnyOrderElementsOf(stock);
    }

    @Test
    void aThirdDefaultAdapterIsRefused() throws IOException {
        server.reconfigure("</server>", property(BEANS_ADAPTER, "other") + "</server>");

        assertInstallRefuses("makes other the default adapter");
    }

    @Test
    void aPoolOfAnotherBrokerIsRefused() throws IOException {
        server.reconfigure("</resources>", """
                <connector-connection-pool name="far" resource-adapter-name="jmsra">
                  <property name="AddressList" value="localhost:%d, localhost:1"/>
                </connector-connection-pool></resources>""".formatted(brokerPort));

        assertInstallRefuses("The pool far has an addressList");
    }

    @Test
    void aBeanOrADefinitionOfAnotherBrokerIsRefusedUnlessItNamesAnotherAdapter() throws IOException {
        Path application = addApplication("");
        for (Class<?> type : List.of(RemoteBean.class, RemoteFactory.class)) {
            try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
                Files.write(application.resolve("Remote.class"), in.readAllBytes());
            }
            assertInstallRefuses("in shop has an addressList");
        }
        Files.delete(application.resolve("Remote.class"));
        String definition = """
                <jms-connection-factory><resource-adapter>%s</resource-adapter>
                  <property><name>addressList</name><value>localhost:1</value></property>
                </jms-connection-factory>""";
        Files.writeString(application.resolve("web.xml"), definition.formatted("jmsra"));
        assertInstallRefuses("in shop has an addressList");

        Files.writeString(application.resolve("web.xml"), definition.formatted("far"));
        assertThat(Installer.install(request(HOME)).changes()).contains("Turned OpenMQ off.");
    }

    @Test
    void uninstallChecksTheQueueManagerThatTheAdaptersOwnUrlNames() throws IOException {
        Installer.install(request(HOME));
        try (var lanner = new LannerConnectionFactory("embedded:" + directory + "?autoCreate=true");
                JMSContext context = lanner.createContext()) {
            context.createProducer().send(context.createQueue("orders"), "kept");
        }
        server.setAdapterUrl("embedded:" + server.dataDirectory());
        server.reconfigure("</resources>", """
                <resource-adapter-config resource-adapter-name="lanner"><property name="url" value="${ALIAS=url}"/>
                </resource-adapter-config></resources>""");
        assertThatThrownBy(() -> Installer.uninstall(request(HOME)))
                .hasMessageContaining("only the server can resolve");

        server.reconfigure("${ALIAS=url}", "embedded:" + directory);

        assertThat(Installer.uninstall(request(HOME)).remarks())
                .contains("Lanner's data stays in " + directory + ", with 1 message.");
    }

    @Test
    void aRefusalEnablesTheApplicationsThatAKilledCommandHadDisabled() throws Exception {
        addApplication("enabled=\"false\"");
        Files.writeString(undoRecord(), "restart-under-way=true\ndisabled-applications=shop\n");
        server.reconfigure("</server>", property(BEANS_ADAPTER, "other") + "</server>");
        String disabled = Files.readString(server.configuration());
        assertThatThrownBy(() -> Installer.install(dryRun())).hasMessageContaining("default adapter");
        assertThat(server.configuration()).hasContent(disabled);

        assertThatThrownBy(() -> Installer.install(request(HOME)))
                .hasMessageContainingAll("default adapter", "Enabled the applications");

        assertThat(settings()).contains("/domain/servers/server/application-ref ref=\"shop\"");
        assertThat(undoRecord()).doesNotExist();
    }

    @Test
    void theJmsServiceThatInstallAddedGoesOnlyIfItIsUnedited() throws Exception {
        rewrite("(?s)<jms-service type=\"EMBEDDED\" default-jms-host=\"own\">.*?</jms-service>", "");
        rewrite("<(connector-resource|resource-ref) [\\w-]+=\"jms/__defaultConnectionFactory\"[^>]*>", "");
        List<String> before = settings();
        Installer.install(request(HOME));
        Installer.uninstall(request(HOME));
        assertThat(settings()).containsExactlyInAnyOrderElementsOf(before);

        Installer.install(request(HOME));
        server.reconfigure(
                "<jms-host host=\"localhost\" name=", "<jms-host admin-password=\"later\" host=\"localhost\" name=");
        Installer.uninstall(request(HOME));

        assertThat(server.configuration())
                .content()
                .contains("admin-password=\"later\"", "jndi-name=\"jms/__defaultConnectionFactory\"")
                .doesNotContain("type=\"DISABLED\"");
    }

    @Test
    void uninstallWithoutItsRecordIsRefusedWhileOpenMqIsOff() throws IOException {
        Installer.install(request(HOME));
        Files.delete(undoRecord());
        String before = Files.readString(server.configuration());

        assertThatThrownBy(() -> Installer.uninstall(request(HOME))).hasMessageContaining("lanner-undo is missing");
        assertThat(server.configuration()).hasContent(before);

        server.reconfigure("type=\"DISABLED\"", "type=\"EMBEDDED\"");
        assertThat(Installer.uninstall(request(HOME)).changes()).contains("Removed lanner.rar.");
    }

    @Test
    void theAdapterStaysForAnotherInstanceThatRefersToIt() throws Exception {
        Installer.install(request(HOME));
        server.reconfigure("</servers>", """
                <server name="second" config-ref="default-config"><application-ref ref="lanner"/>
                  <resource-ref ref="lanner/ConnectionFactory"/></server></servers>""");

        InstallReport report = Installer.uninstall(request(HOME));

        assertThat(report.changes()).contains("Turned OpenMQ on again.").doesNotContain("Removed lanner.rar.");
        assertThat(report.remarks()).anyMatch(remark -> remark.contains("need it: second"));
        assertThat(settings())
                .filteredOn(setting -> setting.contains("ref=\"lanner"))
                .hasSize(4);
    }

    @Test
    void aDomainWhoseAdminPortAnswersIsNotTakenForStopped() throws IOException {
        Files.writeString(domain.resolve("config/pid"), "999999999");
        String before = Files.readString(server.configuration());
        InstallRequest request;
        try (ServerSocket admin = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            InstallRequest answered =
                    new InstallRequest(HOME, domain, null, false, false, admin.getLocalPort(), null, null);
            assertThatThrownBy(() -> Installer.install(answered)).hasMessageContaining("whether the domain is running");
            assertThat(server.configuration()).hasContent(before);
            request = answered;
        }

        assertThat(Installer.install(request).changes()).contains("Deployed lanner.rar.");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aDomainThatHasCrashedIsStoppedEvenIfNoParentHasCollectedItsProcess() throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; exec sleep 600").start();
        try {
            long pid = Long.parseLong(parent.inputReader(UTF_8).readLine());
            Files.setLastModifiedTime(
                    Files.writeString(domain.resolve("config/pid"), Long.toString(pid)),
                    FileTime.from(Instant.now().plusSeconds(60)));
            InstallRequest dryRun = new InstallRequest(HOME, domain, null, true, true, null, null, null);
            assertThat(Installer.install(dryRun).changes()).contains("Would restart the domain.");

            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            await().atMost(AppServer.PATIENCE)
                    .until(() ->
                            Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z "));

            assertThat(Installer.install(dryRun).changes()).isNotEmpty().doesNotContain("Would restart the domain.");
        } finally {
            parent.descendants().forEach(ProcessHandle::destroyForcibly);
            parent.destroyForcibly();
        }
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
            subscribeAndSendToOpenMq("first", "second");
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

        assertThat(Installer.install(dryRun()).remarks())
                .anyMatch(remark -> remark.endsWith(": audit on news, the digest of a till on news."));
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

    private void subscribeAndSendToOpenMq(String... texts) throws Exception {
        URL[] client = {Path.of(library("imq.jar")).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(client, getClass().getClassLoader())) {
            Object factory = loader.loadClass("com.sun.messaging.ConnectionFactory")
                    .getConstructor()
                    .newInstance();
            factory.getClass()
                    .getMethod("setProperty", String.class, String.class)
                    .invoke(factory, "imqAddressList", "127.0.0.1:" + brokerPort);
            try (JMSContext context = ((ConnectionFactory) factory).createContext()) {
                context.createSharedDurableConsumer(context.createTopic("news"), "audit")
                        .close();
            }
            try (JMSContext context = ((ConnectionFactory) factory).createContext()) {
                context.setClientID("a till");
                context.createDurableConsumer(context.createTopic("news"), "the digest")
                        .close();
                for (String text : texts) {
                    context.createProducer()
                            .setPriority(7)
                            .setProperty("customer", "till")
                            .send(context.createQueue("orders"), text);
                }
            }
        }
    }

    private void assertInstallRefuses(String reason) throws IOException {
        String before = Files.readString(server.configuration());
        assertThatThrownBy(() -> Installer.install(request(HOME))).hasMessageContaining(reason);
        assertThat(server.configuration()).hasContent(before);
    }

    /** Registers the application {@code shop}, and returns its empty directory. */
    private Path addApplication(String referenceAttributes) throws IOException {
        server.reconfigure("</applications>", """
                <application name="shop" location="${com.sun.aas.instanceRootURI}/applications/shop/"><module name="shop"/>
                </application></applications>""");
        server.reconfigure("</server>", "<application-ref ref=\"shop\" " + referenceAttributes + "/></server>");
        return Files.createDirectories(domain.resolve("applications/shop"));
    }

    private void rewrite(String pattern, String replacement) throws IOException {
        String xml = Files.readString(server.configuration());
        assertThat(xml).containsPattern(pattern);
        Files.writeString(server.configuration(), xml.replaceAll(pattern, replacement));
    }

    private Path undoRecord() {
        return domain.resolve("config/domain.xml.lanner-undo");
    }

    private InstallRequest dryRun() {
        return new InstallRequest(HOME, domain, null, true, true, null, null, null);
    }

    private InstallRequest request(Path home) {
        return new InstallRequest(home, domain, null, true, false, null, null, null);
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
