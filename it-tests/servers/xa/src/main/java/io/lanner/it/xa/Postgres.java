package io.lanner.it.xa;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** An empty PostgreSQL server on a free loopback port, which ends with this JVM at the latest. */
public final class Postgres implements AutoCloseable {
    public static final String USER = "lanner";
    public static final String DATABASE = "postgres";

    private static final String SETTINGS = """
            listen_addresses = '127.0.0.1'
            port = %d
            unix_socket_directories = ''
            max_prepared_transactions = 20
            """;

    private final PostgresInstallation installation;
    private final Path directory;
    private final int port;
    private final Thread stopAtExit = new Thread(this::stop);

    private Postgres(PostgresInstallation installation) throws IOException {
        this.installation = installation;
        this.directory = installation.newDirectory();
        this.port = freePort();
    }

    /** Returns once the server takes connections. */
    public static Postgres start() throws IOException {
        Postgres postgres = new Postgres(PostgresInstallation.require());
        postgres.boot();
        return postgres;
    }

    public int port() {
        return port;
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + DATABASE + "?user=" + USER;
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns the first column of each row. */
    public List<String> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    /** Counts the prepared branches. */
    public int inDoubt() throws SQLException {
        return query("SELECT gid FROM pg_prepared_xacts").size();
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        stop();
    }

    private void boot() throws IOException {
        run("initdb", "--username", USER, "--auth=trust", "--no-locale", "--encoding=UTF8", "--no-sync");
        Files.writeString(directory.resolve("postgresql.conf"), SETTINGS.formatted(port), APPEND);
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        run("pg_ctl", "start", "--wait", "--timeout=180", "--log=server.log");
    }

    private void stop() {
        try {
            run("pg_ctl", "stop", "--wait", "--mode=immediate");
            deleteDirectory();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void deleteDirectory() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void run(String program, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(installation.command(program, arguments))
                .directory(directory.toFile())
                .redirectErrorStream(true);
        builder.environment().put("PGDATA", directory.toString());
        Process process = builder.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(builder.command() + " failed in " + directory + ": " + printed);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
