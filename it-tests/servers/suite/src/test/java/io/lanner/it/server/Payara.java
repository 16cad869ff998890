package io.lanner.it.server;

import static org.awaitility.Awaitility.await;

import io.lanner.it.xa.Postgres;
import io.lanner.it.xa.TrippingDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Payara Server. As shipped it listens on every interface and phones home, so that is changed before its first boot. */
public final class Payara extends AppServer {
    private static final int HTTP = 8080;
    private static final int ADMIN = 4848;
    private static final int BROKER = 7676;
    private static final int[] PORTS = {HTTP, 8181, ADMIN, 3700, 3820, 3920};
    private static final String DATABASE_POOL = "database";
    private static final Pattern APPLICATION = Pattern.compile("<application [^>]*\\bname=\"([^\"]+)\"[^>]*>");

    private static final String NO_BROKER = """
            <jms-service type="DISABLED" default-jms-host="unused"><jms-host name="unused" host="127.0.0.1"/></jms-service>""";

    /** Payara adds these by itself only along with a broker of its own, which listens on every interface. */
    private static final String DEFAULT_FACTORY = """
            <connector-connection-pool name="jms/__defaultConnectionFactory-Connection-Pool" resource-adapter-name="jmsra"
                connection-definition-name="jakarta.jms.ConnectionFactory" max-pool-size="250" steady-pool-size="1"/>
            <connector-resource jndi-name="jms/__defaultConnectionFactory" object-type="system-all-req"
                pool-name="jms/__defaultConnectionFactory-Connection-Pool"/>
            """;

    private final int offset = freeOffset(PORTS);
    private final Path domain = base.resolve("domain1");
    private final PayaraAdmin admin = new PayaraAdmin(adminPort());

    Payara(String name) {
        super(name);
        setVariable("AS_EXTRA_JAVA_OPTS", String.join(" ", QUICK_START));
    }

    @Override
    public int httpPort() {
        return HTTP + offset;
    }

    @Override
    public void start() throws IOException {
        super.start();
        awaitApplications();
    }

    @Override
    public String install(LannerJar jar, String... options) throws IOException {
        try {
            return afterAnyRestart(super.install(jar, options));
        } catch (IOException refusal) {
            afterAnyRestart(String.valueOf(refusal.getMessage()));
            throw refusal;
        }
    }

    @Override
    public String uninstall(String... options) throws IOException {
        return afterAnyRestart(super.uninstall(options));
    }

    /** Gives a domain that has not started yet OpenMQ and the default factory, and returns the broker's loopback port. */
    public int enableBroker() throws IOException {
        int port = BROKER + freeOffset(BROKER);
        reconfigure(NO_BROKER, """
                <jms-service type="EMBEDDED" default-jms-host="own"><jms-host name="own" host="127.0.0.1" port="%d"/></jms-service>
                """.formatted(port));
        Files.writeString(configuration(), addJvmOption(Files.readString(configuration()), "-Dimq.hostname=127.0.0.1"));
        Files.writeString(configuration(), addDefaultFactory(Files.readString(configuration())));
        return port;
    }

    /** Runs {@code create-jms-resource}, with the properties as that takes them. */
    public void createJmsResource(String jndiName, String type, String properties) throws IOException {
        admin.run("create-jms-resource", jndiName, Map.of("resType", "jakarta.jms." + type, "property", properties));
    }

    @Override
    public void deploy(Path archive) throws IOException {
        admin.run("deploy", archive.toString(), Map.of());
    }

    @Override
    public void undeploy(Path archive) throws IOException {
        String name = archive.getFileName().toString().replaceFirst("\\.\\w+$", "");
        admin.run("undeploy", name, Map.of("cascade", "true"));
    }

    @Override
    public void uninstallAdapter() throws IOException {
        undeploy(ADAPTER);
    }

    @Override
    public void redeployAdapter() throws IOException {
        admin.run("redeploy", ADAPTER.toString(), Map.of("name", "lanner"));
    }

    @Override
    public void addDataSource(String jndiName, Path driver, Postgres database) throws IOException {
        String properties = "serverName=127.0.0.1:portNumber=%d:databaseName=%s:user=%s:password=unused"
                .formatted(database.port(), Postgres.DATABASE, Postgres.USER);
        asadmin("add-library", driver.toString());
        admin.run(
                "create-jdbc-connection-pool",
                DATABASE_POOL,
                Map.of(
                        "datasourceClassname",
                        TrippingDataSource.class.getName(),
                        "resType",
                        "javax.sql.XADataSource",
                        "property",
                        properties));
        admin.run("create-jdbc-resource", jndiName, Map.of("connectionpoolid", DATABASE_POOL));
    }

    @Override
    public void removeDataSource() throws IOException {
        admin.run("delete-jdbc-connection-pool", DATABASE_POOL, Map.of("cascade", "true"));
    }

    @Override
    public void setAdapterUrl(String url) throws IOException {
        String config = "<config name=\"server-config\">";
        reconfigure(config, config + systemProperty("system-property", "lanner.url", url));
    }

    @Override
    void requestStop() throws IOException {
        ServerProcess.run(command(List.of(asadminScript(), "stop-domain", "--domaindir", base.toString(), "domain1")));
    }

    @Override
    int adminPort() {
        return ADMIN + offset;
    }

    @Override
    String instanceOption() {
        return "--domain=" + domain;
    }

    @Override
    public Path configuration() {
        return domain.resolve("config/domain.xml");
    }

    @Override
    public Path dataDirectory() {
        return domain.resolve("lanner");
    }

    @Override
    void configure(List<String> jvmOptions) throws IOException {
        copyTree(home.resolve("glassfish/domains/domain1"), domain);
        String xml = Files.readString(configuration());
        xml = replace(
                xml,
                "<hazelcast-runtime-configuration",
                "<phone-home-runtime-configuration enabled=\"false\"/><hazelcast-runtime-configuration");
        xml = replace(
                xml,
                "<hazelcast-config-specific-configuration",
                "<hazelcast-config-specific-configuration enabled=\"false\"");
        xml = replace(xml, "<jmx-connector ", "<jmx-connector enabled=\"false\" ");
        xml = replace(xml, "address=\"0.0.0.0\"", "address=\"127.0.0.1\"");
        xml = replace(xml, "<network-listener port=", "<network-listener address=\"127.0.0.1\" port=");
        xml = replace(xml, ";AUTO_SERVER=TRUE", "");
        xml = replace(xml, "<config name=\"server-config\">", "<config name=\"server-config\">" + NO_BROKER);
        // Each undeployment forces collections. They are slow, and would close files that Lanner had left open.
        xml = addJvmOption(xml, "-XX:+DisableExplicitGC");
        for (String option : jvmOptions) {
            xml = addJvmOption(xml, option);
        }
        for (int port : PORTS) {
            xml = replace(xml, "port=\"" + port + "\"", "port=\"" + (port + offset) + "\"");
        }
        Files.writeString(configuration(), xml);
    }

    /** Runs the commands that the manual gives, so that they are what is tested. */
    @Override
    public void installAdapter() throws IOException {
        for (String command : Manual.commands("docs/servers.md", "asadmin ")) {
            asadmin(command.split(" +", -1));
        }
    }

    @Override
    public void restoreAdapter() throws IOException {
        deploy(ADAPTER);
        admin.run(
                "create-connector-connection-pool",
                "lanner",
                Map.of(
                        "raname",
                        "lanner",
                        "connectiondefinition",
                        "jakarta.jms.ConnectionFactory",
                        "maxpoolsize",
                        "1000"));
        admin.run("create-connector-resource", "lanner/ConnectionFactory", Map.of("poolname", "lanner"));
    }

    @Override
    List<String> startCommand() {
        return List.of(asadminScript(), "start-domain", "--verbose", "--domaindir", base.toString(), "domain1");
    }

    @Override
    String startedMarker() {
        return "startup time";
    }

    private String afterAnyRestart(String report) throws IOException {
        if (report.contains("Restarted the domain")) {
            awaitApplications();
        }
        return report;
    }

    /** Payara reports its start before it has loaded its applications. */
    private void awaitApplications() throws IOException {
        Matcher applications = APPLICATION.matcher(Files.readString(configuration()));
        while (applications.find()) {
            // A lifecycle module has no files, and an application without them fails.
            if (Files.isDirectory(domain.resolve("applications").resolve(applications.group(1)))) {
                awaitSinceBoot("Loading application " + applications.group(1) + " done");
            }
            // It says that before it has started an application's web module.
            if (applications.group().contains("context-root=")) {
                awaitSinceBoot("Loading application [" + applications.group(1) + "] at");
            }
        }
    }

    /** A restart goes on in the same output. */
    private void awaitSinceBoot(String text) {
        await("'" + text + "' from " + domain).atMost(PATIENCE).until(() -> {
            String output = output();
            return output.indexOf(text, output.lastIndexOf("Launching Payara")) >= 0;
        });
    }

    /** Adds OpenMQ's default factory to a {@code domain.xml}. */
    public static String addDefaultFactory(String xml) {
        String reference = "<resource-ref ref=\"jdbc/__default\" />";
        String withFactory = replace(xml, "</resources>", DEFAULT_FACTORY + "</resources>");
        return replace(withFactory, reference, reference + "<resource-ref ref=\"jms/__defaultConnectionFactory\"/>");
    }

    public static String addJvmOption(String xml, String option) {
        return replace(xml, "</java-config>", "<jvm-options>" + option + "</jvm-options></java-config>");
    }

    private void asadmin(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(asadminScript(), "--host", "127.0.0.1", "--port", "" + adminPort(), "--interactive=false"));
        command.addAll(List.of(arguments));
        ServerProcess.run(command(command));
    }

    private String asadminScript() {
        return script("bin/asadmin", "bin/asadmin.bat");
    }
}
