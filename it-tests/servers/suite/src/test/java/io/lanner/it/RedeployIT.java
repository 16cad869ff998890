package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.it.app.ResultBean;
import io.lanner.it.app.RoundTripServlet;
import io.lanner.it.heap.HeapDump;
import io.lanner.it.heap.Reachability;
import io.lanner.it.heap.Reachability.Pin;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.Footprint;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Redeploys the RAR and an application that uses it, then removes both and looks at what the server still holds. */
@OnSharedServer
@EnabledOnOs(OS.LINUX)
class RedeployIT {
    private static final int ROUNDS =
            Integer.getInteger("lanner.redeployments", Boolean.getBoolean("lanner.long") ? 20 : 2);
    private static final String ADAPTER = "io.lanner.ra.LannerResourceAdapter";

    /** Where the servers and the JDK keep old class loaders. The manual's section on redeployment explains each. */
    private static final List<String> SERVERS_OWN_PINS = List.of(
            "java.lang.Thread.contextClassLoader",
            "java.lang.Thread.inheritedAccessControlContext",
            "java.lang.invoke.MethodHandle.asTypeCache",
            "org.h2.message.",
            "org.jboss.threads.EnhancedQueueExecutor$Task.",
            "com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule.",
            "com.sun.jts.CosTransactions.RecoveryManager.uniqueRMSet",
            "com.sun.enterprise.resource.pool.resizer.Resizer.");

    /** Those hold a loader for each thread or cache, so they must not keep one for each of the long run's rounds. */
    private static final int MOST_PINNED = 10;

    private final AppServer server = SharedServer.server();

    /** Kept after a failure, for the heap dump. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path directory;

    @Test
    void redeployingLeavesNothingOfLannersBehind() throws IOException {
        Path war = directory.resolve("redeployed.war");
        Wars.of("redeployed", ResultBean.class, RoundTripServlet.class)
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        Footprint footprint = new Footprint(server);

        // The first use starts timers that are the server's own.
        use(war);
        long timersWithAdapter = footprint.timers();
        assertTheAdapterShows(footprint);

        for (int round = 0; round < ROUNDS; round++) {
            server.redeployAdapter();
            use(war);
        }

        server.uninstallAdapter();
        try {
            assertNothingRuns(footprint, timersWithAdapter);
            assertOnlyTheServerKeepsLoaders(footprint.heap(directory));
        } finally {
            server.restoreAdapter();
        }
    }

    private void use(Path war) throws IOException {
        server.deploy(war);
        try {
            server.get("/redeployed/round-trip");
        } finally {
            server.undeploy(war);
        }
    }

    /** Shows that the checks below can see what they look for. */
    private static void assertTheAdapterShows(Footprint footprint) throws IOException {
        assertThat(footprint.threads()).isNotEmpty();
        assertThat(footprint.files()).isNotEmpty();
        assertThat(footprint.mappings()).isNotEmpty();
        assertThat(AppServer.isFree(SharedServer.listenPort())).isFalse();
    }

    private static void assertNothingRuns(Footprint footprint, long timersWithAdapter) throws IOException {
        // Before any collection is forced, which would close what had merely been dropped.
        assertThat(footprint.files()).isEmpty();
        assertThat(footprint.mappings()).isEmpty();
        assertThat(AppServer.isFree(SharedServer.listenPort())).isTrue();
        await().atMost(AppServer.PATIENCE).untilAsserted(() -> {
            assertThat(footprint.threads()).isEmpty();
            assertThat(footprint.timers()).as("timer threads").isLessThan(timersWithAdapter);
        });
    }

    private static void assertOnlyTheServerKeepsLoaders(HeapDump heap) {
        Reachability reachability = new Reachability(heap, RedeployIT::isTheServersOwnPin);
        // The server needs this one, so a search that misses it or excuses it is broken.
        assertThat(reachability.pinsOnLoadersOf("jakarta.jms.Message")).anyMatch(pin -> !pin.excused());

        for (String className : List.of(ADAPTER, ResultBean.class.getName())) {
            List<Pin> pins = reachability.pinsOnLoadersOf(className);
            System.out.println(pins.size() + " class loaders of " + className + " are left");
            pins.forEach(pin -> System.out.println("  held by " + pin.chain()));

            assertThat(pins).as(className).allMatch(Pin::excused).hasSizeLessThanOrEqualTo(MOST_PINNED);
        }
    }

    private static boolean isTheServersOwnPin(String field) {
        return SERVERS_OWN_PINS.stream().anyMatch(field::startsWith);
    }
}
