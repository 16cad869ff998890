package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.ConfigXml;
import io.lanner.install.common.DeployedArchive;
import io.lanner.install.common.Expressions;
import io.lanner.install.common.InstallRequest;
import io.lanner.install.common.ServerLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A standalone WildFly with one of its configurations, as its files and its process showed it when they were read. */
public final class WildFlyServer {
    static final String NODE_ID_PROPERTY = "jboss.tx.node.id";
    static final String DATA_DIRECTORY = "jboss.server.data.dir";

    private static final String FULL_PROFILE = "standalone-full.xml";
    private static final String SUBSYSTEMS = "/server/profile/subsystem";
    private static final String BEANS = SUBSYSTEMS + "/mdb";
    private static final String SOCKETS = "/server/socket-binding-group";
    private static final String EXTENSION = "/server/extensions/extension[@module='" + ExtensionModule.NAME + "']";
    private static final String ACTIVATIONS =
            SUBSYSTEMS + "/resource-adapters/resource-adapter[normalize-space(archive)='" + Adapter.FILE + "']";
    private static final String MESSAGING = "urn:jboss:domain:messaging-activemq:";
    private static final String LANNER = "urn:lanner:";

    private final Path base;
    private final Optional<WildFlyProcess> process;
    private final Path configuration;
    private final ConfigXml xml;
    private final Expressions expressions;

    /** @param configurationName null for the one in use */
    public WildFlyServer(Path base, @Nullable String configurationName) throws IOException {
        this.base = base;
        this.process = WildFlyProcess.find(base);
        this.configuration = configurationNamed(configurationName != null ? configurationName : configurationInUse());
        if (!Files.isRegularFile(configuration)) {
            throw new IOException("WildFly has no configuration " + configuration + ". Name one with --config.");
        }
        this.xml = ConfigXml.read(configuration);
        Map<String, String> properties = new HashMap<>();
        process.ifPresent(running -> properties.putAll(running.systemProperties()));
        properties.putAll(xml.properties("/server/system-properties/property"));
        this.expressions = new Expressions(properties);
    }

    static WildFlyServer of(InstallRequest request) throws IOException {
        Path base = InstallRequest.locate(
                request.home(), Objects.requireNonNullElse(request.instance(), Path.of("standalone")));
        return new WildFlyServer(base, request.configuration());
    }

    public static boolean isHome(Path directory) {
        return Files.isRegularFile(directory.resolve("jboss-modules.jar"));
    }

    public static boolean isBase(Path directory) {
        return Files.isRegularFile(directory.resolve("configuration/mgmt-users.properties"))
                || Files.isRegularFile(directory.resolve("configuration").resolve(FULL_PROFILE));
    }

    Path base() {
        return base;
    }

    Path configuration() {
        return configuration;
    }

    Path configurationNamed(String name) {
        return base.resolve("configuration").resolve(name);
    }

    Optional<ProcessHandle> visibleProcess() {
        return process.map(WildFlyProcess::handle);
    }

    /** WildFly removes this file as it stops, so it is there while it runs and after a crash. */
    boolean hasStartupMarker() {
        return Files.exists(directory("jboss.server.temp.dir", "tmp").resolve("startup-marker"));
    }

    String adminHost() {
        return expressions.host(xml.text("/server/interfaces/interface[@name='management']/inet-address/@value"));
    }

    int adminPort() throws IOException {
        String offset = xml.text(SOCKETS + "/@port-offset");
        String port = xml.text(SOCKETS + "/socket-binding[@name='management-http']/@port");
        return expressions.port(port) + (offset.isEmpty() ? 0 : expressions.port(offset));
    }

    boolean hasMessageDrivenBeans() {
        return xml.has(BEANS);
    }

    /** Returns a setting as it is written, or nothing. */
    String value(DefaultSetting setting) {
        return xml.text(SUBSYSTEMS + "/" + setting.path);
    }

    String resolve(String text) {
        return expressions.resolve(text);
    }

    Map<String, String> systemProperties() {
        return expressions.properties();
    }

    ServerLog log() {
        return new ServerLog(directory("jboss.server.log.dir", "log"));
    }

    Path dataDirectory() {
        return directory(DATA_DIRECTORY, "data");
    }

    /** Resolves a path of the configuration's against one of WildFly's named ones, if all of it is known here. */
    Optional<Path> path(String text, String relativeTo) {
        String path = resolve(text);
        if (!expressions.knows(text)) {
            return Optional.empty();
        }
        if (relativeTo.isEmpty() || Path.of(path).isAbsolute()) {
            return Optional.of(Path.of(path)).filter(Path::isAbsolute);
        }
        Optional<Path> root = switch (relativeTo) {
            case DATA_DIRECTORY -> Optional.of(dataDirectory());
            case "jboss.server.base.dir" -> Optional.of(base);
            default ->
                xml.all("/server/paths/path").stream()
                        .filter(named -> named.text("@name").equals(relativeTo))
                        .findFirst()
                        .flatMap(named -> path(named.text("@path"), named.text("@relative-to")));
        };
        return root.map(directory -> directory.resolve(path));
    }

    /** Tells whether a socket binding is one of the server's own, and not another machine's. */
    boolean listensOn(String socketBinding) {
        return xml.all(SOCKETS + "/socket-binding").stream()
                .anyMatch(socket -> socket.text("@name").equals(socketBinding));
    }

    List<EmbeddedBroker> brokers() {
        return inSubsystem(MESSAGING, "server").stream()
                .map(broker -> new EmbeddedBroker(this, broker))
                .toList();
    }

    List<ConfigXml> bridges() {
        return inSubsystem(MESSAGING, "jms-bridge");
    }

    /** Returns the pooled factories for other machines' brokers, which are adapters too. */
    List<String> externalAdapters() {
        return inSubsystem(MESSAGING, SubsystemItem.POOLED_FACTORY).stream()
                .map(factory -> factory.text("@name"))
                .toList();
    }

    boolean hasExtension() {
        return xml.has(EXTENSION);
    }

    boolean hasSubsystem() {
        return !subsystem(LANNER).isEmpty();
    }

    /** Returns what Lanner's subsystem has. */
    List<SubsystemItem> bindings() {
        return inSubsystem(LANNER, "*").stream().map(SubsystemItem::read).toList();
    }

    /** Returns the other configurations of this base directory that name Lanner's extension. */
    List<Path> otherConfigurationsWithExtension() throws IOException {
        return ExtensionModule.namedIn(base).stream()
                .filter(file -> !file.equals(configuration))
                .toList();
    }

    /** Returns them in the order of their names. */
    List<DeployedArchive> deployments() throws IOException {
        Map<String, Path> deployments = new TreeMap<>();
        for (ConfigXml scanner : xml.all(SUBSYSTEMS + "/deployment-scanner")) {
            Optional<Path> folder =
                    path(scanner.text("@path"), scanner.text("@relative-to")).filter(Files::isDirectory);
            try (Stream<Path> files = folder.isPresent() ? Files.list(folder.get()) : Stream.empty()) {
                files.forEach(file -> deployments.put(file.getFileName().toString(), file));
            }
        }
        for (ConfigXml deployment : xml.all("/server/deployments/deployment")) {
            String hash = deployment.text("content/@sha1");
            Optional<Path> content = hash.length() > 2
                    ? path("content/" + hash.substring(0, 2) + "/" + hash.substring(2) + "/content", DATA_DIRECTORY)
                    : path(deployment.text("*/@path"), deployment.text("*/@relative-to"));
            content.filter(Files::exists).ifPresent(path -> deployments.put(deployment.text("@runtime-name"), path));
        }
        return deployments.entrySet().stream()
                .map(each -> new DeployedArchive(each.getKey(), each.getValue()))
                .toList();
    }

    boolean hasOwnActivations() {
        return xml.has(ACTIVATIONS);
    }

    /** Returns the hash of the adapter, if it was deployed through the management interface. */
    Optional<String> managedAdapter() {
        return xml.all("/server/deployments/deployment[@name='" + Adapter.FILE + "']").stream()
                .map(deployment -> deployment.text("content/@sha1"))
                .findFirst();
    }

    /** Returns a directory whose archives the server deploys as they appear. */
    Optional<Path> scannedDirectory() {
        return xml.all(SUBSYSTEMS + "/deployment-scanner[@relative-to='jboss.server.base.dir']").stream()
                .filter(scanner -> !setting(scanner, "@scan-enabled").equals("false"))
                .filter(scanner -> !setting(scanner, "@auto-deploy-zipped").equals("false"))
                .filter(scanner -> setting(scanner, "@scan-interval").matches("[1-9]\\d*"))
                .map(scanner -> base.resolve(setting(scanner, "@path")))
                .findFirst();
    }

    /** An operator who sets the property, or uses an expression of their own, has chosen an id. */
    boolean hasDefaultNodeId() {
        String id = xml.text(SUBSYSTEMS + "/core-environment/@node-identifier");
        boolean asShipped = id.equals("${" + NODE_ID_PROPERTY + ":1}");
        return asShipped ? !expressions.properties().containsKey(NODE_ID_PROPERTY) : id.isEmpty() || id.equals("1");
    }

    /** Returns the directory of the transaction log, unless it is kept in a journal, a database or an unknown place. */
    Optional<Path> transactionLog() {
        String transactions = SUBSYSTEMS + "[core-environment]";
        String root = setting(xml, transactions + "/object-store/@relative-to");
        String path = setting(xml, transactions + "/object-store/@path");
        if (xml.has(transactions + "/*[self::use-journal-store or self::jdbc-store]")) {
            return Optional.empty();
        }
        return path(path.isEmpty() ? "tx-object-store" : path, root.isEmpty() ? DATA_DIRECTORY : root);
    }

    /** The RAR's own factory is always recovered, so this looks at activations that an operator has added. */
    List<Factory> unrecoveredFactories() {
        return xml.all(ACTIVATIONS).stream()
                .map(activation -> activation.all("connection-definitions/connection-definition"))
                // Any one factory recovers all of its queue manager's branches.
                .filter(factories -> !factories.isEmpty() && factories.stream().noneMatch(this::isRecovered))
                .map(factories -> factories.get(0))
                .map(factory ->
                        new Factory(factory.text("../../@id"), factory.text("@pool-name"), hasCredential(factory)))
                .toList();
    }

    public List<String> findings() {
        List<String> findings = new ArrayList<>();
        for (Factory factory : unrecoveredFactories()) {
            findings.add("XA recovery is turned off for the resource adapter '" + factory.activation() + "' in "
                    + configuration + ", so a crash can leave messages in doubt: run 'lanner.jar install', and"
                    + " restart WildFly.");
        }
        if (xml.has(ACTIVATIONS + "[@id='" + Adapter.NAME + "' or @id='" + Adapter.FILE + "']")) {
            findings.add(
                    "An activation of " + Adapter.FILE + " in " + configuration + " has the adapter's own name for its"
                            + " id, so WildFly cannot start it: give it another, such as lanner-queues.");
        }
        if (resolve(value(DefaultSetting.ADAPTER)).equals(Adapter.FILE)
                && !brokers().isEmpty()) {
            findings.add("Lanner is the default for beans in " + configuration
                    + ", but WildFly's own broker is there too, so"
                    + " a message can go where no bean reads it: run 'lanner.jar install --default'.");
        }
        if (hasDefaultNodeId()) {
            findings.add("The transaction node id in " + configuration + " is the default, so servers that share a"
                    + " database or a queue manager can roll back each other's transactions: run 'lanner.jar install'"
                    + " while WildFly is stopped, unless you start it with its own -D" + NODE_ID_PROPERTY + ".");
        }
        return findings;
    }

    private boolean isRecovered(ConfigXml factory) {
        return hasCredential(factory)
                && !setting(factory, "recovery/@no-recovery").equals("true");
    }

    /** Without a credential or a security domain to sign on with, WildFly leaves a factory out of recovery. */
    private static boolean hasCredential(ConfigXml factory) {
        return factory.has("recovery/recover-credential | security/*[not(self::application)]");
    }

    /** A stopped server's is the last one used that could run Lanner, which its history shows. */
    private String configurationInUse() throws IOException {
        if (process.isPresent()) {
            return process.get().configuration();
        }
        File[] history = configurationNamed("standalone_xml_history")
                .toFile()
                .listFiles((in, name) -> name.endsWith(".last.xml"));
        List<String> latestFirst = Stream.of(Objects.requireNonNullElse(history, new File[0]))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .map(copy -> copy.getName().replace(".last.xml", ".xml"))
                .toList();
        for (String name : latestFirst) {
            if (Files.isRegularFile(configurationNamed(name))
                    && ConfigXml.read(configurationNamed(name)).has(BEANS)) {
                return name;
            }
        }
        return FULL_PROFILE;
    }

    private List<ConfigXml> subsystem(String namespace) {
        return xml.all(SUBSYSTEMS).stream()
                .filter(subsystem -> subsystem.namespace().startsWith(namespace))
                .toList();
    }

    private List<ConfigXml> inSubsystem(String namespace, String path) {
        return subsystem(namespace).stream()
                .flatMap(subsystem -> subsystem.all(path).stream())
                .toList();
    }

    private Path directory(String property, String usual) {
        return base.resolve(expressions.properties().getOrDefault(property, usual));
    }

    private String setting(ConfigXml element, String path) {
        return expressions.resolve(element.text(path));
    }

    record Factory(String activation, String name, boolean hasCredential) {}
}
