package io.lanner.it.server;

import static org.awaitility.Awaitility.await;

import io.lanner.it.xa.Postgres;
import io.lanner.it.xa.TrippingDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * WildFly with {@code standalone-full.xml}, which binds to loopback. Only its waits are shortened. Archives are dropped
 * into a folder.
 */
public final class WildFly extends AppServer {
    public static final String DEFAULT_NODE_ID_WARNING = "WFLYTX0013";

    private static final int HTTP = 8080;
    private static final int MANAGEMENT = 9990;
    private static final String DATA_SOURCE = """
            <datasources xmlns="http://www.jboss.org/ironjacamar/schema">
              <xa-datasource jndi-name="java:/%s" pool-name="database">
                <xa-datasource-property name="Url">%s</xa-datasource-property>
                <xa-datasource-class>%s</xa-datasource-class>
                <driver>%s</driver>
                <security><user-name>%s</user-name><password>unused</password></security>
              </xa-datasource>
            </datasources>
            """;

    private final int offset = freeOffset(HTTP, 8443, MANAGEMENT, 3528, 3529, 4712, 4713);
    private final Path standalone = base.resolve("standalone");
    private final Path dataSource = base.resolve("descriptors/database-ds.xml");
    private List<String> jvmOptions;

    WildFly(String name) {
        super(name);
    }

    /** Replaces the heap sizes and the other options of its JVM, from the next start. */
    public void setJvmOptions(List<String> jvmOptions) {
        this.jvmOptions = jvmOptions;
    }

    @Override
    public Path configuration() {
        return standalone.resolve("configuration/standalone-full.xml");
    }

    @Override
    public int httpPort() {
        return HTTP + offset;
    }

    @Override
    public void deploy(Path archive) throws IOException {
        Path staged = Files.copy(archive, base.resolve(archive.getFileName()));
        Files.move(staged, marker(archive, ""), StandardCopyOption.ATOMIC_MOVE);
        Path failed = marker(archive, ".failed");
        awaitScanner(() -> Files.exists(marker(archive, ".deployed")) || Files.exists(failed));
        if (Files.exists(failed)) {
            throw new IOException(Files.readString(failed));
        }
    }

    @Override
    public void undeploy(Path archive) throws IOException {
        Files.delete(marker(archive, ""));
        awaitScanner(() -> Files.exists(marker(archive, ".undeployed")));
        Files.delete(marker(archive, ".undeployed"));
    }

    @Override
    public void uninstallAdapter() throws IOException {
        undeploy(ADAPTER);
    }

    @Override
    public void redeployAdapter() throws IOException {
        uninstallAdapter();
        installAdapter();
    }

    @Override
    public void addDataSource(String jndiName, Path driver, Postgres database) throws IOException {
        String className = TrippingDataSource.class.getName();
        String xml = DATA_SOURCE.formatted(jndiName, database.url(), className, driver.getFileName(), Postgres.USER);
        Files.createDirectories(dataSource.getParent());
        deploy(driver);
        deploy(Files.writeString(dataSource, xml));
    }

    @Override
    public void removeDataSource() throws IOException {
        undeploy(dataSource);
    }

    @Override
    public void setAdapterUrl(String url) throws IOException {
        String properties =
                "<system-properties>" + systemProperty("property", "lanner.url", url) + "</system-properties>";
        reconfigure("</extensions>", "</extensions>" + properties);
    }

    /** Runs one of {@code jboss-cli}'s commands, and throws if it fails. */
    public void manage(String operation) throws IOException {
        runCli("--command=" + operation);
    }

    /** Runs a file of them. */
    public void manage(Path commands) throws IOException {
        runCli("--file=" + commands);
    }

    /** Reloads it in the start mode normal or suspend, and returns once it has started again. */
    public void reload(String startMode) throws IOException {
        long starts = starts();
        manage(":reload(start-mode=" + startMode + ")");
        await().atMost(PATIENCE).until(() -> starts() > starts);
    }

    /** Takes an archive that was refused out of the scanner's folder. */
    public void removeFailed(Path archive) throws IOException {
        Files.delete(marker(archive, ""));
        Files.deleteIfExists(marker(archive, ".failed"));
    }

    @Override
    void requestStop() throws IOException {
        manage(":shutdown");
    }

    @Override
    int adminPort() {
        return MANAGEMENT + offset;
    }

    @Override
    String instanceOption() {
        return "--base-dir=" + standalone;
    }

    @Override
    public Path dataDirectory() {
        return standalone.resolve("data/lanner");
    }

    @Override
    void configure(List<String> jvmOptions) throws IOException {
        setJvmOptions(jvmOptions);
        copyTree(home.resolve("standalone"), standalone);
        reconfigure("scan-interval=\"5000\"", "scan-interval=\"50\"");
    }

    @Override
    public void installAdapter() throws IOException {
        deploy(ADAPTER);
    }

    @Override
    List<String> startCommand() {
        return List.of(
                script("bin/standalone.sh", "bin/standalone.bat"),
                "--server-config=standalone-full.xml",
                "-Djboss.server.base.dir=" + standalone,
                "-Djboss.socket.binding.port-offset=" + offset,
                // As shipped, recovery takes minutes to come round.
                "-DRecoveryEnvironmentBean.periodicRecoveryPeriod=2",
                "-DRecoveryEnvironmentBean.recoveryBackoffPeriod=1",
                "-DJTAEnvironmentBean.orphanSafetyInterval=2000");
    }

    @Override
    ProcessBuilder command(List<String> command) {
        ProcessBuilder builder = super.command(command);
        builder.environment().put("JBOSS_JAVA_SIZING", String.join(" ", jvmOptions));
        return builder;
    }

    @Override
    String startedMarker() {
        return "WFLYSRV0025";
    }

    private void runCli(String work) throws IOException {
        String cli = script("bin/jboss-cli.sh", "bin/jboss-cli.bat");
        ProcessBuilder command = command(List.of(cli, "--connect", "--controller=127.0.0.1:" + adminPort(), work));
        command.environment().put("JAVA_OPTS", String.join(" ", QUICK_START));
        ServerProcess.run(command);
    }

    private long starts() throws IOException {
        return output().lines().filter(line -> line.contains(startedMarker())).count();
    }

    private static void awaitScanner(Callable<Boolean> done) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(done);
    }

    private Path marker(Path archive, String suffix) {
        return standalone.resolve("deployments").resolve(archive.getFileName() + suffix);
    }
}
