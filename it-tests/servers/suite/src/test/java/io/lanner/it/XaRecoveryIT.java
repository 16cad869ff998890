package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.app.BookingBean;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import io.lanner.it.xa.StoppedQueues;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recovery through the adapter's embedded queue manager, which has a user. */
@OnSharedServer
class XaRecoveryIT {
    private final AppServer server = SharedServer.server();

    @TempDir
    private Path directory;

    @Test
    void recoveryLeavesTheQueuesAndTheTableInAgreement() throws Exception {
        try (Bookings bookings = new Bookings(server, directory)) {
            bookings.deploy();
            try {
                bookings.killAtEachStep();
                bookings.assertEachStoppedAtItsStep(server.dataDirectory());
                server.start();

                bookings.assertRecovered();
            } finally {
                bookings.undeploy();
            }
        }
        assertNothingIsLeftInLanner();
    }

    private void assertNothingIsLeftInLanner() throws Exception {
        server.uninstallAdapter();
        try (StoppedQueues queues = new StoppedQueues(server.dataDirectory())) {
            assertThat(queues.inDoubt()).as("in doubt in Lanner").isZero();
            assertThat(queues.browse(BookingBean.ORDERS)).isEmpty();
            assertThat(queues.browse(BookingBean.INVOICES)).isEmpty();
        } finally {
            server.restoreAdapter();
        }
    }
}
