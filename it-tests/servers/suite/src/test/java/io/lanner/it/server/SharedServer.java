package io.lanner.it.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/** Runs one server, with the built RAR installed, for as long as the tests run. */
public final class SharedServer implements LauncherSessionListener {
    private static AppServer server;

    public static AppServer server() {
        return server;
    }

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        // Sessions are also opened just to discover tests, so the server waits for a plan to be executed.
        session.getLauncher().registerTestExecutionListeners(new TestExecutionListener() {
            @Override
            public void testPlanExecutionStarted(TestPlan plan) {
                startOnce();
            }
        });
    }

    @Override
    public void launcherSessionClosed(LauncherSession session) {
        stop();
    }

    private static synchronized void startOnce() {
        if (server != null) {
            return;
        }
        try (InputStream settings = SharedServer.class.getResourceAsStream("/lanner.properties")) {
            server = AppServer.create();
            Files.copy(settings, Files.createDirectories(server.dataDirectory()).resolve("lanner.properties"));
            System.setProperty("lanner.admin.port", Integer.toString(server.adminPort()));
            server.start();
            server.installAdapter();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized void stop() {
        if (server != null) {
            server.close();
            server = null;
        }
    }
}
