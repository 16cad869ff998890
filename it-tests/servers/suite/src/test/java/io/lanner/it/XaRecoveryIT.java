package io.lanner.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.it.app.BookingBean;
import io.lanner.it.app.BookingServlet;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.SharedServer;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills the server with six of a bean's transactions in flight, each at another step of two-phase commit. */
class XaRecoveryIT {
    private final AppServer server = SharedServer.server();

    @TempDir
    private Path directory;

    @Test
    void recoveryLeavesTheQueuesAndTheTableInAgreement() throws Exception {
        try (Postgres postgres = Postgres.start()) {
            // No key, so that an order that is booked twice shows.
            postgres.execute("CREATE TABLE booked (item text)");
            Path war = export();
            server.addDataSource(BookingBean.DATA_SOURCE, Drivers.tripping(directory), postgres);
            server.deploy(war);
            try {
                killAtEachStep();
                assertEachStoppedAtItsStep(postgres);
                server.start();

                assertRecovered(postgres);
            } finally {
                server.undeploy(war);
                server.removeDataSource();
            }
            assertNothingIsLeftInLanner();
        }
    }

    private Path export() {
        Path war = directory.resolve("books.war");
        Wars.seeingTheDriver("books", BookingBean.class, BookingServlet.class)
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        return war;
    }

    private void killAtEachStep() throws IOException {
        Path marks = Files.createDirectory(directory.resolve("marks"));
        server.get("/books/order?marks=" + URLEncoder.encode(marks.toString(), UTF_8));
        for (Step step : Step.values()) {
            await(step.name()).atMost(AppServer.PATIENCE).until(() -> Files.exists(marks.resolve(step.name())));
        }
        server.kill();
    }

    private void assertEachStoppedAtItsStep(Postgres postgres) throws Exception {
        assertThat(postgres.inDoubt()).as("in doubt in PostgreSQL").isEqualTo(count(Step::leavesDatabaseInDoubt));
        assertThat(booked(postgres)).containsExactly("BOTH_COMMITTED");
        try (StoppedQueues queues = StoppedQueues.copyOf(server.dataDirectory(), directory)) {
            assertThat(queues.inDoubt()).as("in doubt in Lanner").isEqualTo(count(Step::leavesQueuesInDoubt));
            assertThat(queues.browse(BookingBean.ORDERS)).containsExactly("NOTHING_PREPARED");
            assertThat(queues.browse(BookingBean.INVOICES))
                    .containsExactlyInAnyOrder("QUEUES_COMMITTED", "BOTH_COMMITTED");
        }
    }

    /** A decided transaction is committed as it was. The others are rolled back, and their orders delivered again. */
    private void assertRecovered(Postgres postgres) {
        List<String> expected = Stream.of(Step.values())
                .map(step -> step.isDecided() ? step.name() : step + BookingBean.AGAIN)
                .toList();
        List<String> invoices = new ArrayList<>();
        await().atMost(AppServer.PATIENCE).untilAsserted(() -> {
            invoices.addAll(server.get("/books/invoices").lines().toList());
            assertThat(invoices).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(postgres.inDoubt()).as("in doubt in PostgreSQL").isZero();
            assertThat(booked(postgres)).containsExactlyInAnyOrderElementsOf(expected);
        });
    }

    private void assertNothingIsLeftInLanner() throws Exception {
        server.uninstallAdapter();
        try (StoppedQueues queues = new StoppedQueues(server.dataDirectory())) {
            assertThat(queues.inDoubt()).as("in doubt in Lanner").isZero();
            assertThat(queues.browse(BookingBean.ORDERS)).isEmpty();
            assertThat(queues.browse(BookingBean.INVOICES)).isEmpty();
        } finally {
            server.installAdapter();
        }
    }

    private static List<String> booked(Postgres postgres) throws SQLException {
        return postgres.query("SELECT item FROM booked");
    }

    private static long count(Predicate<Step> condition) {
        return Stream.of(Step.values()).filter(condition).count();
    }
}
