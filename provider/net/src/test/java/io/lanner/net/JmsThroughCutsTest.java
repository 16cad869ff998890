package io.lanner.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.lanner.testing.Deployment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs core's {@code jms} tests through {@link SeededCuts}, once for each seed. The properties {@code lanner.cuts.seed},
 * {@code lanner.cuts.seeds} and {@code lanner.cuts.classes} give the first seed, their number and a pattern of the classes.
 */
@Tag("slow")
class JmsThroughCutsTest {
    static LongStream seeds() {
        long first = Long.getLong("lanner.cuts.seed", 1);
        return LongStream.range(
                first, first + Integer.getInteger("lanner.cuts.seeds", Boolean.getBoolean("lanner.long") ? 8 : 1));
    }

    @AfterEach
    void restoreTheNetwork() {
        Deployment.useNetwork(null);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noCutShows(long seed) {
        SeededRun run = new SeededRun(seed);

        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectPackage("io.lanner.jms"))
                                .filters(
                                        ClassNameFilter.includeClassNamePatterns(".*\\.jms\\.("
                                                + System.getProperty("lanner.cuts.classes", "\\w+Test") + ")"),
                                        EngineFilter.includeEngines("junit-jupiter"),
                                        TagFilter.excludeTags(Deployment.EMBEDDED_ONLY, "long"))
                                .configurationParameter("junit.jupiter.execution.timeout.default", "2 m")
                                .configurationParameter("junit.jupiter.execution.timeout.threaddump.enabled", "true")
                                .build(),
                        run);

        System.out.printf(
                "Seed %d: %d cuts, %d of them in a reconnection, in %d of the %d tests that made a call%n",
                seed, run.cuts, run.reconnectionsCut, run.testsCut, run.testsThatCalled);
        assertAll(run.failures.stream().map(failure -> () -> {
            throw failure;
        }));
        assertThat(run.testsCut).as("the tests that met a cut").isGreaterThan(run.testsThatCalled * 3 / 4);
        assertThat(run.reconnectionsCut).as("the cuts in a reconnection").isGreaterThan(run.cuts / 20);
    }

    /** Gives each test a network of its own, seeded by the test's name too, so that it meets the same cuts when it runs alone. */
    private static final class SeededRun implements TestExecutionListener {
        final List<AssertionError> failures = new ArrayList<>();
        int testsThatCalled;
        int testsCut;
        int cuts;
        int reconnectionsCut;
        private final long seed;
        private SeededCuts network = new SeededCuts(0);

        SeededRun(long seed) {
            this.seed = seed;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            network = new SeededCuts((seed << Integer.SIZE) + test.getUniqueId().hashCode());
            Deployment.useNetwork(network);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                Throwable cause = result.getThrowable().orElse(null);
                failures.add(new AssertionError(
                        test.getUniqueId() + " failed with -Dlanner.cuts.seed=" + seed + ", after cuts in the frames "
                                + network.cuts() + ": " + cause,
                        cause));
            }
            if (test.isTest()) {
                testsThatCalled += network.wasUsed() ? 1 : 0;
                testsCut += network.cuts().isEmpty() ? 0 : 1;
                cuts += network.cuts().size();
                reconnectionsCut += network.reconnectionsCut();
                try {
                    network.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }
}
