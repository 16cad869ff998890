package io.lanner.it;

import io.lanner.it.app.SelfSendingBean;
import io.lanner.it.app.StartupSender;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import java.io.IOException;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The RAR inside an application's EAR, on a server that has no other. */
@OnSharedServer
class EarIT {
    @Test
    void anEarBringsItsOwnQueueManager(@TempDir Path directory) throws IOException {
        Path ear = directory.resolve("shop.ear");
        Wars.ear("shop", SelfSendingBean.class, StartupSender.class)
                .as(ZipExporter.class)
                .exportTo(ear.toFile());
        AppServer server = SharedServer.server();
        server.uninstallAdapter();
        try {
            server.deploy(ear);

            server.awaitOutput("The bean in the EAR received: sent at startup");
            server.undeploy(ear);
        } finally {
            server.restoreAdapter();
        }
    }
}
