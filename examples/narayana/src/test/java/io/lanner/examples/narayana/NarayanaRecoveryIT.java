package io.lanner.examples.narayana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.it.xa.Postgres;
import io.lanner.it.xa.Step;
import io.lanner.it.xa.StoppedQueues;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Halts the example at each step of the second order's commit, and audits both sides before and after recovery. */
class NarayanaRecoveryIT {
    private static final List<String> ORDERS = List.of("first", "second", "third");

    @TempDir
    private Path directory;

    /** One for each test, since a branch that a failed test left in doubt would lock the table. */
    @AutoClose
    private Postgres postgres;

    @BeforeEach
    void placeOrders() throws Exception {
        postgres = Postgres.start();
        // No key, so that an order that is booked twice shows.
        postgres.execute("CREATE TABLE booked (item text)");
        try (StoppedQueues queues = queues()) {
            queues.send("orders", ORDERS);
            assertThat(queues.browse("invoices")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void recoveryLeavesTheQueuesAndTheTableInAgreement(Step step) throws Exception {
        haltAt(step);

        try (ChildJvm restarted = new ChildJvm(RestartedBookkeeper.class, directory, postgres.url())) {
            restarted.assertExitsWith(0);
        }

        assertBookedExactly(step.isDecided() ? 2 : 1);
    }

    @Test
    void theExampleItselfRecoversAndBooksTheRest() throws Exception {
        haltAt(Step.BOTH_PREPARED);

        try (ChildJvm example = new ChildJvm(Bookkeeper.class, directory, postgres.url())) {
            // The database commits last, so by then the invoices are sent too.
            await().atMost(Duration.ofMinutes(2)).until(() -> booked().size() >= 3 && postgres.inDoubt() == 0);
        }

        assertBookedExactly(3);
    }

    private void haltAt(Step step) throws Exception {
        try (ChildJvm halting = new ChildJvm(HaltingBookkeeper.class, directory, postgres.url(), step.name())) {
            halting.assertExitsWith(HaltingBookkeeper.HALTED);
        }
        try (StoppedQueues queues = StoppedQueues.copyOf(directory.resolve("lanner"), directory)) {
            assertThat(queues.inDoubt()).as("in doubt in Lanner").isEqualTo(step.leavesQueuesInDoubt() ? 1 : 0);
        }
        assertThat(postgres.inDoubt()).as("in doubt in PostgreSQL").isEqualTo(step.leavesDatabaseInDoubt() ? 1 : 0);
    }

    private void assertBookedExactly(int count) throws Exception {
        List<String> done = ORDERS.subList(0, count);
        assertThat(postgres.inDoubt()).as("in doubt in PostgreSQL").isZero();
        assertThat(booked()).containsExactlyInAnyOrderElementsOf(done);
        try (StoppedQueues queues = queues()) {
            assertThat(queues.inDoubt()).as("in doubt in Lanner").isZero();
            assertThat(queues.browse("invoices")).containsExactlyInAnyOrderElementsOf(done);
            assertThat(queues.browse("orders")).containsExactlyElementsOf(ORDERS.subList(count, ORDERS.size()));
        }
    }

    private List<String> booked() throws SQLException {
        return postgres.query("SELECT item FROM booked");
    }

    private StoppedQueues queues() {
        return new StoppedQueues(directory.resolve("lanner"));
    }
}
