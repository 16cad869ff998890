package io.lanner.install.payara;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.Expressions;
import io.lanner.install.common.Xml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Payara domain's own server, as its files showed it when they were read. */
public final class PayaraDomain {
    static final String DEFAULT_FACTORY = "jms/__defaultConnectionFactory";
    static final String DEFAULT_ADAPTER_PROPERTY = "com.sun.enterprise.connectors.inbound.ramid";
    static final String RECOVERY_ON = "server-config.transaction-service.automatic-recovery=true";

    private static final String CONFIGURATION_FILE = "config/domain.xml";
    private static final String CONFIG = "/domain/configs/config[@name='server-config']";
    private static final String ADMIN_LISTENER = CONFIG + "//network-listener[@name='admin-listener']";

    private final Path directory;
    private final Xml xml;
    private final Expressions expressions;

    public PayaraDomain(Path directory) throws IOException {
        this.directory = directory;
        this.xml = Xml.read(configuration());
        // From the widest scope to the narrowest, which wins.
        Map<String, String> properties = xml.properties("/domain/system-property");
        properties.putAll(xml.properties(CONFIG + "/system-property"));
        properties.putAll(xml.properties("/domain/servers/server[@name='server']/system-property"));
        this.expressions = new Expressions(properties);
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

    Path configuration() {
        return directory.resolve(CONFIGURATION_FILE);
    }

    Path unpackedAdapter() {
        return directory.resolve("applications").resolve(Adapter.NAME);
    }

    /** A crash leaves the file with the process id, and a later process may have been given that id. */
    boolean isRunning() throws IOException {
        Path file = directory.resolve("config/pid");
        String pid = Files.exists(file) ? Files.readString(file).strip() : "";
        if (!pid.matches("\\d{1,18}")) {
            return false;
        }
        Instant written = Files.getLastModifiedTime(file).toInstant();
        return ProcessHandle.of(Long.parseLong(pid))
                .flatMap(process -> process.info().startInstant())
                .filter(written::isAfter)
                .isPresent();
    }

    String adminHost() {
        return expressions.host(xml.text(ADMIN_LISTENER + "/@address"));
    }

    int adminPort() throws IOException {
        return expressions.port(xml.text(ADMIN_LISTENER + "/@port"));
    }

    boolean hasAdapter() {
        return xml.has("/domain/applications/application[@name='" + Adapter.NAME + "']");
    }

    boolean hasPool() {
        return xml.has("/domain/resources/connector-connection-pool[@name='" + Adapter.NAME + "']");
    }

    /** Returns the pool behind one of Lanner's or Payara's factories, if that exists. */
    Optional<String> poolOf(String factory) {
        String pool = xml.text("/domain/resources/connector-resource[@jndi-name='" + factory + "']/@pool-name");
        return pool.isEmpty() ? Optional.empty() : Optional.of(pool);
    }

    boolean isDefaultAdapter() {
        return Adapter.NAME.equals(expressions.properties().get(DEFAULT_ADAPTER_PROPERTY));
    }

    boolean recovers() {
        return Boolean.parseBoolean(expressions.resolve(xml.text(CONFIG + "/transaction-service/@automatic-recovery")));
    }

    /** Payara makes its node id from its host, instance and port, so it has no default one to find. */
    public List<String> findings() {
        if (recovers()) {
            return List.of();
        }
        return List.of("XA recovery is turned off in " + configuration() + ", so a crash can leave messages in doubt:"
                + " run 'lanner.jar install' or 'asadmin set " + RECOVERY_ON + "', and restart Payara.");
    }
}
