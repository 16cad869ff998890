package io.lanner.it;

import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.it.app.BookingBean;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.ClusterProcesses;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A bean's transactions over PostgreSQL and a cluster, whose leader is killed while one is at each step of its commit. */
@EnabledIfSystemProperty(
        named = "lanner.server",
        matches = "wildfly",
        disabledReason = "Payara recovers only at its start")
@Tag("long")
class ClusterIT {
    @TempDir
    private Path directory;

    @Test
    void theQueuesAndTheTableAgree() throws Exception {
        try (ClusterProcesses cluster =
                        new ClusterProcesses(directory.resolve("cluster"), "queue.invoiced.maxDeliveries=0");
                AppServer server = AppServer.create("clustered");
                Bookings bookings = new Bookings(server, directory)) {
            server.setVariable("JBOSS_TX_NODE_ID", "clustered");
            server.setVariable("LANNER_URL", cluster.url());
            cluster.start();
            server.start();
            server.installAdapter();
            bookings.deploy();
            server.awaitOutput("Delivering " + BookingBean.ORDERS + " to ");

            // The next leader is there in time, and is asked to commit what the last one prepared.
            bookings.holdAtEachStep();
            cluster.kill(cluster.leader());
            server.awaitOutput("Connected to lanner://");
            bookings.release();
            bookings.assertEachWentOn();

            // With two members down there is none, so the commits fail and recovery completes them.
            bookings.holdAtEachStep();
            cluster.kill(cluster.leader());
            bookings.release();
            bookings.awaitDatabaseAhead();
            cluster.start();
            bookings.assertEachWentOn();

            try (QueueManager queues = Lanner.connect(cluster.url())) {
                await().atMost(AppServer.PATIENCE).until(() -> queues.info().bytes() == 0);
            }
        }
    }
}
