package io.lanner.it.stress;

import static io.lanner.it.stress.Traffic.KIB;
import static io.lanner.it.stress.Traffic.MIB;
import static io.lanner.it.stress.Traffic.SMALL;
import static io.lanner.it.stress.Traffic.body;
import static io.lanner.it.stress.Traffic.drain;
import static io.lanner.it.stress.Traffic.inBatches;
import static io.lanner.it.stress.Traffic.receiveNumber;
import static io.lanner.it.stress.Traffic.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.it.stress.Traffic.Client;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Neighbours that take buffers, descriptors or the processor. Each checks its outcome, and returns that in words. */
final class LoadNeighbours {
    private LoadNeighbours() {}

    static String largeMessages(Trial trial) throws InterruptedException, ExecutionException {
        burst(trial, 60, 200 * KIB);
        burst(trial, 30, 3 * MIB);
        burst(trial, 6, 24 * MIB);
        burst(trial, 1, 64 * MIB);
        JMSContext jms = trial.connect();
        Queue queue = jms.createQueue("large");
        assertThatThrownBy(() -> jms.createProducer().send(queue, body(0, 100 * MIB)))
                .isInstanceOf(ResourceAllocationRuntimeException.class)
                .hasMessageContaining("too large");
        jms.createProducer().send(queue, body(0, SMALL));
        drain(trial.connectTransacted(), "large", 1);
        return "bursts of 200 KiB to 64 MiB arrived; 100 MiB was refused";
    }

    static String idleSockets(Trial trial) throws IOException, InterruptedException {
        int descriptors = 256;
        int messages = 100;
        trial.killAndRestart(OptionalInt.of(descriptors));
        JMSContext jms = trial.connectTransacted();
        Queue queue = jms.createQueue("sockets");
        List<Socket> idle = new ArrayList<>();
        try {
            // The store needs new files for these messages while the sockets keep coming.
            for (int number = 0; number < messages; number++) {
                for (int i = 0; i < 8; i++) {
                    idle.add(new Socket(
                            InetAddress.getLoopbackAddress(), trial.server().port()));
                }
                jms.createProducer().send(queue, body(number, MIB));
                jms.commit();
            }
            drain(trial.connectTransacted(), "sockets", messages);
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
        trial.killAndRestart();
        return idle.size() + " sockets for " + descriptors + " descriptors; the store went on, and a new client got in";
    }

    /** One selector is costly for a single message, and the other for a backlog. */
    static String costlySelector(Trial trial) {
        JMSContext jms = trial.connectTransacted();
        Queue queue = jms.createQueue("selected");
        int backlog = 20_000;
        inBatches(
                jms,
                backlog,
                number -> jms.createProducer().setProperty("n", number).send(queue, body(number, SMALL)));
        jms.createProducer().setProperty("text", "a".repeat(500_000)).send(queue, body(-1, SMALL));
        jms.createProducer().setProperty("text", "a".repeat(500_000) + "b").send(queue, body(-2, SMALL));
        jms.commit();
        String like = "text LIKE '%" + "a_".repeat(2500) + "b%'";
        String many = IntStream.range(0, 2000)
                .mapToObj(term -> "n * 2 = " + 2 * (backlog - 1 + term))
                .collect(Collectors.joining(" OR "));
        assertThat(receiveNumber(jms.createConsumer(queue, like))).isEqualTo(-2);
        assertThat(receiveNumber(jms.createConsumer(queue, many))).isEqualTo(backlog - 1);
        jms.commit();
        return "a LIKE of 5,000 characters and an OR of 2,000 terms found their messages";
    }

    static String correlationIds(Trial trial) throws InterruptedException, ExecutionException {
        int callers = 50;
        int requests = 40;
        JMSContext sender = trial.connectTransacted();
        Queue queue = sender.createQueue("replies");
        inBatches(
                sender,
                100_000,
                number -> sender.createProducer()
                        .setJMSCorrelationID("stale-" + number)
                        .send(queue, body(-1, KIB)));
        together(callers, caller -> {
            JMSContext jms = trial.connect();
            for (int number = 0; number < requests; number++) {
                String id = caller + "-" + number;
                jms.createProducer().setJMSCorrelationID(id).send(queue, body(number, KIB));
                try (JMSConsumer consumer = jms.createConsumer(queue, "JMSCorrelationID = '" + id + "'")) {
                    assertThat(consumer.receiveBody(byte[].class, 5000)).isEqualTo(body(number, KIB));
                }
            }
        });
        return callers * requests + " replies were found behind 100,000";
    }

    /** After the restart, the server knows no password to be right. */
    static String wrongPasswords(Trial trial) throws IOException, InterruptedException, ExecutionException {
        int right = 900;
        int wrong = 8;
        trial.killAndRestart();
        CountDownLatch connected = new CountDownLatch(right);
        AtomicInteger refused = new AtomicInteger();
        together(wrong + right, client -> {
            if (client >= wrong) {
                try {
                    trial.connect();
                } finally {
                    connected.countDown();
                }
                return;
            }
            do {
                String user = client % 2 == 0 ? Server.NEIGHBOUR : "stranger" + client;
                try (var factory = new LannerConnectionFactory(trial.server().url(user, "wrong" + UUID.randomUUID()))) {
                    assertThatThrownBy(factory::createContext).isInstanceOf(JMSSecurityRuntimeException.class);
                }
                refused.incrementAndGet();
            } while (connected.getCount() > 0);
        });
        return right + " clients connected, and " + refused + " wrong passwords were refused";
    }

    /** All clients send three messages at once, and then all receive three while they send three more. */
    private static void burst(Trial trial, int clients, int bytes) throws InterruptedException, ExecutionException {
        int each = 3;
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        AtomicInteger sent = new AtomicInteger();
        Client sender = client -> {
            try (JMSContext jms = trial.connect()) {
                for (int i = 0; i < each; i++) {
                    jms.createProducer().send(jms.createQueue("large"), body(sent.getAndIncrement(), bytes));
                }
            }
        };
        Client receiver = client -> {
            try (JMSContext jms = trial.connect();
                    JMSConsumer consumer = jms.createConsumer(jms.createQueue("large"))) {
                for (int i = 0; i < 2 * each; i++) {
                    seen.add(receiveNumber(consumer));
                }
            }
        };
        together(clients, sender);
        together(2 * clients, client -> (client < clients ? sender : receiver).run(client));
        assertThat(seen).hasSize(sent.get());
    }
}
