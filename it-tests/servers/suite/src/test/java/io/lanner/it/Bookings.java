package io.lanner.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.it.app.BookingBean;
import io.lanner.it.app.BookingServlet;
import io.lanner.it.server.AppServer;
import io.lanner.it.xa.Postgres;
import io.lanner.it.xa.Step;
import io.lanner.it.xa.StoppedQueues;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/** Six of a bean's transactions in flight, each held at another step of two-phase commit. */
final class Bookings implements AutoCloseable {
    private final AppServer server;
    private final Path directory;
    private final Path war;
    private final Postgres postgres;
    private Path marks;

    Bookings(AppServer server, Path directory) throws IOException {
        this.server = server;
        this.directory = directory;
        this.war = directory.resolve("books.war");
        this.postgres = Postgres.start();
    }

    void deploy() throws Exception {
        // No key, so that an order that is booked twice shows.
        postgres.execute("CREATE TABLE booked (item text)");
        Wars.seeingTheDriver("books", BookingBean.class, BookingServlet.class)
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        server.addDataSource(BookingBean.DATA_SOURCE, Drivers.tripping(directory), postgres);
        server.deploy(war);
    }

    void undeploy() throws IOException {
        server.undeploy(war);
        server.removeDataSource();
    }

    void killAtEachStep() throws IOException, SQLException {
        holdAtEachStep();
        server.kill();
    }

    void holdAtEachStep() throws IOException, SQLException {
        postgres.execute("DELETE FROM booked");
        marks = Files.createTempDirectory(directory, "marks");
        server.get("/books/order?marks=" + URLEncoder.encode(marks.toString(), UTF_8));
        for (Step step : Step.values()) {
            await(step.name()).atMost(AppServer.PATIENCE).until(() -> Files.exists(marks.resolve(step.name())));
        }
    }

    void release() throws IOException {
        Files.createFile(marks.resolve(BookingBean.RELEASED));
    }

    /** Waits until the database has committed all that Lanner had prepared. */
    void awaitDatabaseAhead() {
        List<String> prepared = Stream.of(Step.values())
                .filter(step -> step != Step.NOTHING_PREPARED)
                .map(Step::name)
                .toList();
        await().atMost(AppServer.PATIENCE)
                .untilAsserted(() -> assertThat(booked()).containsExactlyInAnyOrderElementsOf(prepared));
    }

    /** Waits until the server's recovery has left nothing in doubt in the database. */
    void awaitDatabaseRecovered() {
        await().atMost(AppServer.PATIENCE).until(() -> postgres.inDoubt() == 0);
    }

    /** Looks at the database, and at the data directory of a queue manager that is not running. */
    void assertEachStoppedAtItsStep(Path data) throws Exception {
        assertThat(postgres.inDoubt()).as("in doubt in PostgreSQL").isEqualTo(count(Step::leavesDatabaseInDoubt));
        assertThat(booked()).containsExactly("BOTH_COMMITTED");
        try (StoppedQueues queues = StoppedQueues.copyOf(data, directory)) {
            assertThat(queues.inDoubt()).as("in doubt in Lanner").isEqualTo(count(Step::leavesQueuesInDoubt));
            assertThat(queues.browse(BookingBean.ORDERS)).containsExactly("NOTHING_PREPARED");
            assertThat(queues.browse(BookingBean.INVOICES))
                    .containsExactlyInAnyOrder("QUEUES_COMMITTED", "BOTH_COMMITTED");
        }
    }

    /** A decided transaction is committed as it was. The others are rolled back, and their orders delivered again. */
    void assertRecovered() {
        assertBookedOnce(Step::isDecided);
    }

    /** A transaction whose server lives on is committed if Lanner had prepared it. */
    void assertEachWentOn() {
        assertBookedOnce(step -> step != Step.NOTHING_PREPARED);
    }

    private void assertBookedOnce(Predicate<Step> atFirstDelivery) {
        List<String> expected = Stream.of(Step.values())
                .map(step -> atFirstDelivery.test(step) ? step.name() : step + BookingBean.AGAIN)
                .toList();
        List<String> invoices = new ArrayList<>();
        await().atMost(AppServer.PATIENCE).untilAsserted(() -> {
            invoices.addAll(server.get("/books/invoices").lines().toList());
            assertThat(invoices).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(postgres.inDoubt()).as("in doubt in PostgreSQL").isZero();
            assertThat(booked()).containsExactlyInAnyOrderElementsOf(expected);
        });
    }

    @Override
    public void close() {
        postgres.close();
    }

    private List<String> booked() throws SQLException {
        return postgres.query("SELECT item FROM booked");
    }

    private static long count(Predicate<Step> condition) {
        return Stream.of(Step.values()).filter(condition).count();
    }
}
