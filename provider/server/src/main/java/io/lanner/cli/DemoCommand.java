package io.lanner.cli;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.cli.support.Lifetime;
import io.lanner.cli.support.PrintingCommand;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code cluster demo}. */
@Command(
        name = "demo",
        description = {
            "Starts three members on this machine, and kills the leader while it sends and receives.",
            "Then it leaves them running for you to try. It deletes their data when it ends."
        },
        footer = "%nExample: lanner.jar cluster demo")
final class DemoCommand extends PrintingCommand {
    private static final int MESSAGES_PER_ROUND = 200;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The first of the nine ports that it takes on 127.0.0.1. Default: ${DEFAULT-VALUE}.")
    private int firstPort = 18200;

    @Option(names = "--kills", paramLabel = "N", description = "How many leaders it kills. Default: ${DEFAULT-VALUE}.")
    private int kills = 2;

    @Option(
            names = "--minutes",
            paramLabel = "N",
            description = "How long the members run afterwards, unless you stop it. Default: ${DEFAULT-VALUE}.")
    private int minutes = 30;

    private long sent;

    @Override
    public Integer call() throws IOException {
        try (Lifetime lifetime = new Lifetime();
                DemoCluster cluster = new DemoCluster(firstPort)) {
            warn("Starting members a, b and c in " + cluster.directory() + ".");
            cluster.start();
            long received = sendAndReceive(cluster, lifetime);
            print(
                    "Sent " + sent + " messages, and received " + received + ", each once and in order.",
                    Map.of(
                            "sent",
                            sent,
                            "received",
                            received,
                            "url",
                            cluster.url(),
                            "directory",
                            cluster.directory().toString()));
            if (minutes > 0 && !lifetime.isStopping()) {
                invite(cluster);
                lifetime.awaitStopOr(new CompletableFuture<Void>().completeOnTimeout(null, minutes, TimeUnit.MINUTES));
            }
        }
        return 0;
    }

    private long sendAndReceive(DemoCluster cluster, Lifetime lifetime) throws IOException {
        try (LannerConnectionFactory factory = new LannerConnectionFactory(cluster.url());
                Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(session.createQueue(DemoCluster.QUEUE));
            send(session, producer, MESSAGES_PER_ROUND);
            for (int i = 0; i < kills && !lifetime.isStopping(); i++) {
                String leader = cluster.leader();
                warn("Member " + leader + " leads, and has confirmed " + sent + " messages. Killing it.");
                cluster.kill(leader);
                long startNs = System.nanoTime();
                send(session, producer, 1);
                long ms = NANOSECONDS.toMillis(System.nanoTime() - startNs);
                warn("Member " + cluster.leader() + " confirmed the next after " + ms + " ms. Starting " + leader
                        + " again.");
                send(session, producer, MESSAGES_PER_ROUND - 1);
                cluster.start();
            }
            connection.start();
            return receiveAll(session.createConsumer(producer.getDestination()));
        } catch (JMSException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void send(Session session, MessageProducer producer, int count) throws JMSException {
        for (int i = 0; i < count; i++) {
            producer.send(session.createTextMessage(Long.toString(sent)));
            sent++;
        }
    }

    private long receiveAll(MessageConsumer consumer) throws IOException, JMSException {
        long received = 0;
        for (var message = consumer.receiveNoWait(); message != null; message = consumer.receiveNoWait()) {
            String body = message.getBody(String.class);
            if (!body.equals(Long.toString(received))) {
                throw new IOException("Message " + body + " came in the place of message " + received + ".");
            }
            received++;
        }
        if (received != sent) {
            throw new IOException("Only " + received + " of " + sent + " messages came.");
        }
        return received;
    }

    private void invite(DemoCluster cluster) throws IOException {
        warn("The members run for " + minutes + " minutes, or until you press Ctrl-C. Try:");
        warn("  lanner.jar cluster status --data " + cluster.directory().resolve("a"));
        warn("  lanner.jar send --url '" + cluster.url() + "' " + DemoCluster.QUEUE + " hello");
        warn("  " + cluster.consoleOf(cluster.leader()) + ", with that URL's user and password");
        cluster.pids().forEach((name, pid) -> warn("  kill " + pid + ", to stop member " + name));
    }
}
