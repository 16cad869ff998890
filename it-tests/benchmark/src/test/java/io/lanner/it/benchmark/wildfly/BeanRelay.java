package io.lanner.it.benchmark.wildfly;

import io.lanner.it.benchmark.load.Figure;
import io.lanner.it.benchmark.load.Payload;
import io.lanner.it.benchmark.load.Workload;
import io.lanner.it.benchmark.provider.Contender;
import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.Manual;
import io.lanner.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Messages through a bean that relays them in its container's transaction to a second bean. One batch warms up. */
public record BeanRelay(int messages) implements Workload {
    private static final String FIRST_QUEUE_IN_STOCK = "<jms-queue name=\"ExpiryQueue\"";
    private static final String FIRST_SETTING_IN_STOCK = "<statistics enabled=\"${wildfly.messaging-activemq";
    private static final String NAME_THE_FACTORY = """
            <jboss-web>
              <resource-ref>
                <res-ref-name>factory</res-ref-name>
                <res-type>jakarta.jms.ConnectionFactory</res-type>
                <lookup-name>%s</lookup-name>
              </resource-ref>
            </jboss-web>
            """;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        boolean lanner = run.contender() == Contender.LANNER;
        try (WildFly server = (WildFly) AppServer.create()) {
            configure(server, run);
            server.start();
            if (lanner) {
                server.installAdapter();
            }
            server.deploy(war(run.data(), lanner));
            String page = "/relay/batch?messages=" + messages;
            server.get(page);
            long tookNs = Long.parseLong(server.get(page));
            shutDown(server);
            return Map.of(Figure.RATE, messages * 1e9 / tookNs);
        }
    }

    private static void configure(WildFly server, RunSettings run) throws IOException {
        server.setJvmOptions(run.jvmOptionsFor("-server"));
        // The tests' frequent scans would compete for the cores.
        server.reconfigure("scan-interval=\"50\"", "scan-interval=\"1000\"");
        server.reconfigure(FIRST_QUEUE_IN_STOCK, queue(Batch.FIRST) + queue(Batch.SECOND) + FIRST_QUEUE_IN_STOCK);
        if (run.contender() == Contender.ARTEMIS_NIO_20) {
            String journal = "<journal type=\"NIO\" buffer-timeout=\"" + Contender.SHORT_TIMEOUT_NS + "\"/>";
            server.reconfigure(FIRST_SETTING_IN_STOCK, journal + FIRST_SETTING_IN_STOCK);
            // As shipped, a queue starts paging at 10 MiB, which a batch comes close to.
            server.reconfigure("max-size-bytes=\"10485760\"", "max-size-bytes=\"104857600\"");
        }
    }

    private static String queue(String name) {
        return "<jms-queue name=\"%1$s\" entries=\"java:/jms/queue/%1$s\"/>".formatted(name);
    }

    private static Path war(Path directory, boolean lanner) {
        WebArchive war = ShrinkWrap.create(WebArchive.class)
                .addClasses(BatchServlet.class, Batch.class, RelayingBean.class, CountingBean.class, Payload.class);
        String factory = lanner ? "java:/lanner/ConnectionFactory" : "java:/JmsXA";
        war.addAsWebInfResource(new StringAsset(NAME_THE_FACTORY.formatted(factory)), "jboss-web.xml");
        if (lanner) {
            war.addAsWebInfResource(new StringAsset(Manual.adapterBinding()), "jboss-ejb3.xml");
        }
        Path file = directory.resolve("relay.war");
        war.as(ZipExporter.class).exportTo(file.toFile());
        return file;
    }

    /** Closing alone would kill it before it had written a flight recording. */
    private static void shutDown(WildFly server) {
        ProcessHandle jvm = server.jvm();
        jvm.destroy();
        jvm.onExit().join();
    }
}
