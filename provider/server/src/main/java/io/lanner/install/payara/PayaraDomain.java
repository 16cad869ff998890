package io.lanner.install.payara;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.ConfigXml;
import io.lanner.install.common.DeployedArchive;
import io.lanner.install.common.Expressions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Payara domain's own server, as its files showed it when they were read. */
public final class PayaraDomain {
    static final String DEFAULT_FACTORY = "jms/__defaultConnectionFactory";
    static final String FACTORY_INTERFACE = "jakarta.jms.ConnectionFactory";
    static final String OPENMQ_ADAPTER = "jmsra";
    static final String DISABLED = "DISABLED";
    static final String RECOVERY_ON = "server-config.transaction-service.automatic-recovery=true";

    static final String CONFIG = "/domain/configs/config[@name='server-config']";
    static final String SERVER = "/domain/servers/server[@name='server']";
    static final String RESOURCES = "/domain/resources";
    static final String BROKER = CONFIG + "/jms-service";

    /** The applications of the domain's own server, without resource adapters and lifecycle modules. */
    static final String DEPLOYMENTS = "/domain/applications/application[@name=" + SERVER + "/application-ref/@ref]"
            + "[module and not(property[@name='archiveType' and @value='rar']) and @name!='" + Adapter.NAME + "']";

    /** The domain's other instances, its clusters and its deployment groups. */
    static final String OTHER_TARGETS = "/domain/*/*[not(self::server and @name='server')]";

    private static final String PID_FILE = "config/pid";
    private static final int CONNECT_TIMEOUT_MS = 3000;
    private static final String CONFIGURATION_FILE = "config/domain.xml";
    private static final String ADMIN_LISTENER = CONFIG + "//network-listener[@name='admin-listener']";

    private final Path directory;
    private final ConfigXml xml;
    private final Expressions expressions;
    private final Optional<Instant> started;

    public PayaraDomain(Path directory) throws IOException {
        this.directory = directory;
        this.xml = ConfigXml.read(configuration());
        // From the widest scope to the narrowest, which wins.
        Map<String, String> properties = jvmProperties(xml);
        properties.put("com.sun.aas.instanceRoot", directory.toString());
        properties.putAll(xml.properties("/domain/system-property"));
        properties.putAll(xml.properties(CONFIG + "/system-property"));
        properties.putAll(xml.properties(SERVER + "/system-property"));
        this.expressions = new Expressions(properties);
        this.started = startOf(directory);
    }

    static String application(String name) {
        return "/domain/applications/application[@name='" + name + "']";
    }

    static String pool(String name) {
        return RESOURCES + "/connector-connection-pool[@name='" + name + "']";
    }

    static String factory(String name) {
        return RESOURCES + "/connector-resource[@jndi-name='" + name + "']";
    }

    public static boolean isHome(Path directory) {
        return Files.isRegularFile(directory.resolve("glassfish/lib/client/appserver-cli.jar"));
    }

    public static boolean isDomain(Path directory) {
        return Files.isRegularFile(directory.resolve(CONFIGURATION_FILE));
    }

    static Path domainsOf(Path home) {
        return home.resolve("glassfish/domains");
    }

    public static List<Path> allIn(Path home) throws IOException {
        try (Stream<Path> directories = Files.list(domainsOf(home))) {
            return directories.filter(PayaraDomain::isDomain).sorted().toList();
        }
    }

    Path directory() {
        return directory;
    }

    DomainFiles files() {
        return new DomainFiles(directory);
    }

    Path configuration() {
        return directory.resolve(CONFIGURATION_FILE);
    }

    boolean isRunning() {
        return started.isPresent();
    }

    /**
     * Throws if the domain may be running although its process was not found, as in another container or after the clock was
     * set. It is not taken for running either, since the port may be another domain's.
     */
    void checkStateIsKnown(int adminPort) throws IOException {
        Path pid = directory.resolve(PID_FILE);
        if (!isRunning() && Files.exists(pid) && answers(adminPort)) {
            throw new IOException("Cannot tell whether the domain is running: its admin port " + adminPort
                    + " answers, but "
                    + pid + " matches no process that is visible here. Stop the domain and repeat the command. If it is"
                    + " stopped already, delete that file.");
        }
    }

    /** Returns when its process started, if it is running. */
    Optional<Instant> started() {
        return started;
    }

    boolean has(String path) {
        return xml.has(path);
    }

    String text(String path) {
        return xml.text(path);
    }

    /** Returns a value with its system properties resolved. */
    String setting(String path, String byDefault) {
        return xml.has(path) ? expressions.resolve(xml.text(path)) : byDefault;
    }

    String resolve(String text) {
        return expressions.resolve(text);
    }

    /** Returns where an application is deployed from, if that can be told. */
    Optional<DeployedArchive> filesOf(ConfigXml application) {
        String root = directory.toUri().toString();
        return Optional.of(application.text("@location").replace("${com.sun.aas.instanceRootURI}", root))
                .filter(location -> location.startsWith("file:") && !location.contains("${"))
                .map(location -> Path.of(URI.create(location)))
                .map(path -> new DeployedArchive(path.toString(), path));
    }

    /** Returns the adapter's own {@code url}, which it prefers to the system property and the environment. */
    Optional<String> adapterUrl() {
        return xml
                .all(RESOURCES + "/resource-adapter-config[@resource-adapter-name='" + Adapter.NAME + "']/property")
                .stream()
                .filter(property -> property.text("@name").equalsIgnoreCase("url"))
                .map(property -> property.text("@value"))
                .filter(url -> !url.isEmpty())
                .findFirst();
    }

    List<ConfigXml> all(String path) {
        return xml.all(path);
    }

    Map<String, String> properties() {
        return expressions.properties();
    }

    String adminHost() {
        return expressions.host(xml.text(ADMIN_LISTENER + "/@address"));
    }

    int adminPort() throws IOException {
        return expressions.port(xml.text(ADMIN_LISTENER + "/@port"));
    }

    boolean hasAdapter() {
        return xml.has(application(Adapter.NAME));
    }

    /** Returns the pool behind one of Lanner's or Payara's factories, if that exists. */
    Optional<String> poolOf(String factory) {
        return Optional.of(xml.text(factory(factory) + "/@pool-name")).filter(pool -> !pool.isEmpty());
    }

    /** Returns a pool's adapter, or the empty string if there is no such pool. */
    String adapterOf(String pool) {
        return findPool(pool).map(found -> found.text("@resource-adapter-name")).orElse("");
    }

    Optional<ConfigXml> findPool(String name) {
        return xml.all(RESOURCES + "/connector-connection-pool").stream()
                .filter(candidate -> candidate.text("@name").equals(name))
                .findFirst();
    }

    List<String> runningApplications() {
        return xml
                .all(DEPLOYMENTS + "[not(@enabled='false')][@name=" + SERVER
                        + "/application-ref[not(@enabled='false')]/@ref]")
                .stream()
                .map(application -> application.text("@name"))
                .toList();
    }

    /** Returns EMBEDDED, LOCAL, REMOTE or DISABLED. */
    String brokerType() {
        return setting(BROKER + "/@type", "EMBEDDED");
    }

    boolean isBrokerDisabled() {
        return brokerType().equals(DISABLED);
    }

    /** Returns the broker's arguments and properties, one on each line. */
    String brokerSettings() {
        StringBuilder settings = new StringBuilder(xml.text(BROKER + "/@start-args"));
        xml.properties(BROKER + "//property").forEach((name, value) -> settings.append("\n" + name + "=" + value));
        return settings.toString();
    }

    OpenMq.Login brokerLogin() {
        String named = BROKER + "/jms-host[@name=../@default-jms-host]";
        String host = xml.has(named) ? named : BROKER + "/jms-host[1]";
        return new OpenMq.Login(
                expressions.host(xml.text(host + "/@host")),
                setting(host + "/@port", "7676"),
                setting(host + "/@admin-user-name", "admin"),
                setting(host + "/@admin-password", "admin"));
    }

    boolean recovers() {
        return Boolean.parseBoolean(expressions.resolve(xml.text(CONFIG + "/transaction-service/@automatic-recovery")));
    }

    /** Payara makes its node id from its host, instance and port, so it has no default one to find. */
    public List<String> findings() {
        List<String> findings = new ArrayList<>();
        if (!recovers()) {
            findings.add("XA recovery is turned off in " + configuration() + ", so a crash can leave messages in doubt:"
                    + " run 'lanner.jar install' or 'asadmin set " + RECOVERY_ON + "', and restart Payara.");
        }
        if (xml.has(application(DefaultProviderSetup.MODULE)) && !files().hasModule()) {
            findings.add(directory.resolve(DomainFiles.MODULE) + " is missing, so Lanner is not the default provider:"
                    + " run 'lanner.jar install --default', and restart Payara.");
        }
        return findings;
    }

    private boolean answers(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(adminHost(), port), CONNECT_TIMEOUT_MS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static Map<String, String> jvmProperties(ConfigXml xml) {
        Map<String, String> properties = new HashMap<>();
        for (ConfigXml option : xml.all(CONFIG + "/java-config/jvm-options[starts-with(., '-D')]")) {
            String[] property = option.text(".").substring("-D".length()).split("=", 2);
            properties.put(property[0], property.length == 2 ? property[1] : "");
        }
        return properties;
    }

    /** A crash leaves the file with the process id, and a later process may have been given that id. */
    private static Optional<Instant> startOf(Path directory) throws IOException {
        Path file = directory.resolve(PID_FILE);
        String pid = Files.exists(file) ? Files.readString(file).strip() : "";
        if (!pid.matches("\\d{1,18}")) {
            return Optional.empty();
        }
        Instant written = Files.getLastModifiedTime(file).toInstant();
        return ProcessHandle.of(Long.parseLong(pid))
                .map(ProcessHandle::info)
                // One that has ended stays listed, without its command, until its parent has collected it.
                .filter(process -> process.command().or(process::commandLine).isPresent())
                .flatMap(ProcessHandle.Info::startInstant)
                .filter(written::isAfter);
    }
}
