package io.lanner.it.stress;

import static io.lanner.it.stress.Traffic.BATCH;
import static io.lanner.it.stress.Traffic.KIB;
import static io.lanner.it.stress.Traffic.MIB;
import static io.lanner.it.stress.Traffic.SMALL;
import static io.lanner.it.stress.Traffic.body;
import static io.lanner.it.stress.Traffic.drain;
import static io.lanner.it.stress.Traffic.express;
import static io.lanner.it.stress.Traffic.fill;
import static io.lanner.it.stress.Traffic.inBatches;
import static io.lanner.it.stress.Traffic.numberOf;
import static io.lanner.it.stress.Traffic.receiveNumber;
import static io.lanner.it.stress.Traffic.together;
import static io.lanner.it.stress.Traffic.untilRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.stress.Traffic.Refusal;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Neighbours that hold memory. Each checks its outcome, and returns that in words. */
final class MemoryNeighbours {
    /** What a message costs beyond its bytes shows in the first, and what the collector's regions waste in the last. */
    private static final int[] SIZES = {SMALL, KIB, 600 * KIB};

    private static final int MILLION = 1_000_000;
    private static final long DELAY_MS = 20_000;

    /** After so many rollbacks without an untried message, the server is holding those back or has none. */
    private static final int MOST_REPEATS = 20;

    private MemoryNeighbours() {}

    static String stalledSubscriber(Trial trial) throws IOException {
        JMSContext stalled = trial.connect(JMSContext.DUPS_OK_ACKNOWLEDGE);
        Topic topic = stalled.createTopic("prices");
        JMSConsumer subscriber = stalled.createConsumer(topic);
        JMSProducer producer = express(trial.connect());
        int express = untilRefused(number -> producer.send(topic, body(number, KIB)))
                .naming("subscription 'prices;", "has its share")
                .accepted();
        trial.assertDoctorNames("subscription 'prices;");

        // These are more than the heap could hold.
        int persistent = 140_000;
        JMSContext publisher = trial.connectTransacted();
        inBatches(publisher, persistent, number -> publisher.createProducer().send(topic, body(express + number, KIB)));
        trial.assertDoctorNames("wait in the store");
        for (int number = 0; number < express + persistent; number++) {
            assertThat(receiveNumber(subscriber)).isEqualTo(number);
        }
        return "refused after " + express + " express, and " + persistent + " persistent waited in the store";
    }

    static String stalledExpressQueue(Trial trial) throws IOException {
        JMSContext jms = trial.connect();
        Queue queue = jms.createQueue("express");
        List<Integer> counts = new ArrayList<>();
        for (int bytes : SIZES) {
            int accepted = untilRefused(number -> express(jms).send(queue, body(number, bytes)))
                    .naming("queue 'express' has its share")
                    .accepted();
            trial.assertDoctorNames("memory for queue 'express'");
            drain(trial.connectTransacted(), "express", accepted);
            counts.add(accepted);
        }
        return "refused after " + counts + " of " + Arrays.toString(SIZES) + " bytes";
    }

    static String openTransaction(Trial trial) throws IOException {
        JMSContext jms = trial.connectTransacted();
        jms.setClientID("bulk");
        Queue queue = jms.createQueue("bulk");
        List<Integer> counts = new ArrayList<>();
        for (int bytes : SIZES) {
            int accepted = untilRefused(number -> jms.createProducer().send(queue, body(number, bytes)))
                    .naming("client id 'bulk' has its share")
                    .accepted();
            trial.assertDoctorNames("client id 'bulk'");
            jms.commit();
            drain(jms, "bulk", accepted);
            counts.add(accepted);
        }
        return "refused after " + counts + " of " + Arrays.toString(SIZES) + " bytes";
    }

    static String neverAcknowledges(Trial trial) throws IOException, InterruptedException {
        JMSContext sender = trial.connectTransacted();
        Queue queue = sender.createQueue("unacknowledged");
        inBatches(sender, MILLION, number -> sender.createProducer().send(queue, body(number, SMALL)));
        JMSContext jms = trial.connect(JMSContext.CLIENT_ACKNOWLEDGE);
        jms.setClientID("forgetful");
        JMSConsumer consumer = jms.createConsumer(queue);
        int held = untilRefused(number -> receiveNumber(consumer))
                .naming("client id 'forgetful' has its share")
                .accepted();
        trial.assertDoctorNames("client id 'forgetful'");
        trial.killAndRestart();
        drain(trial.connectTransacted(), "unacknowledged", MILLION);
        return "refused after " + held + " of a million; killed and drained";
    }

    static String fullBacklog(Trial trial) throws IOException, InterruptedException {
        return fillKillAndDrain(trial, 0);
    }

    static String fullDelayedBacklog(Trial trial) throws IOException, InterruptedException {
        return fillKillAndDrain(trial, DELAY_MS);
    }

    /** Its consumer rolls back until it is given no more untried messages, and then recovers. */
    static String outage(Trial trial) {
        JMSContext jms = trial.connectTransacted();

        int accepted =
                fill(jms, "outage", 0).naming("queue 'outage' has its share").accepted();
        BitSet failed = new BitSet();
        try (JMSConsumer consumer = jms.createConsumer(jms.createQueue("outage"))) {
            for (int repeats = 0; repeats < MOST_REPEATS; ) {
                int before = failed.cardinality();
                Stream.generate(() -> consumer.receive(100))
                        .limit(BATCH)
                        .takeWhile(Objects::nonNull)
                        .forEach(message -> failed.set(numberOf(message)));
                jms.rollback();
                repeats = failed.cardinality() > before ? 0 : repeats + 1;
            }
        }
        assertThat(failed.cardinality()).as("the messages that were tried").isGreaterThan(100 * BATCH);
        drain(jms, "outage", accepted);
        return failed.cardinality() + " of " + accepted + " failed; all drained";
    }

    static String leaks(Trial trial) throws IOException {
        int consumers;
        try (JMSContext jms = trial.connect()) {
            jms.setClientID("leaky");
            consumers = leakConsumers(jms)
                    .naming("another consumer", "'leaky' has its share")
                    .accepted();
            trial.assertDoctorNames("client id 'leaky'");
        }
        JMSContext jms = trial.connect();
        int queues = untilRefused(number -> jms.createConsumer(jms.createTemporaryQueue()))
                .naming("has its share")
                .accepted();
        return "refused after " + consumers + " consumers, and after " + queues + " temporary queues";
    }

    /** All keep what they have until the kill, so that every pool is as full as it can be. */
    static String several(Trial trial) throws IOException, InterruptedException, ExecutionException {
        int waiting = 200_000;
        JMSContext sender = trial.connectTransacted();
        Queue unacknowledged = sender.createQueue("unacknowledged");
        inBatches(sender, waiting, number -> sender.createProducer().send(unacknowledged, body(number, SMALL)));
        Topic topic = sender.createTopic("prices");
        trial.connect().createConsumer(topic);
        JMSConsumer forgetful = trial.connect(JMSContext.CLIENT_ACKNOWLEDGE).createConsumer(unacknowledged);
        List<Supplier<Refusal>> neighbours = List.of(
                () -> fill(trial.connectTransacted(), "backlog", 0),
                () -> sendUntilRefused(express(trial.connect()), topic, KIB),
                () -> sendUntilRefused(express(trial.connect()), sender.createQueue("express"), SMALL),
                () -> sendUntilRefused(express(trial.connect()), sender.createQueue("express.large"), 600 * KIB),
                () -> sendUntilRefused(trial.connectTransacted().createProducer(), sender.createQueue("bulk"), SMALL),
                () -> sendUntilRefused(trial.connectTransacted().createProducer(), sender.createQueue("bulk"), 6 * MIB),
                () -> untilRefused(number -> receiveNumber(forgetful)),
                () -> leakConsumers(trial.connect()));
        int[] accepted = new int[neighbours.size()];
        together(
                accepted.length,
                each -> accepted[each] =
                        neighbours.get(each).get().naming("No memory for").accepted());
        trial.assertDoctorNames("no more memory");
        trial.killAndRestart();
        drain(trial.connectTransacted(), "unacknowledged", waiting);
        drain(trial.connectTransacted(), "backlog", accepted[0]);
        return "refused after " + Arrays.toString(accepted) + "; killed and drained";
    }

    private static String fillKillAndDrain(Trial trial, long delayMs) throws IOException, InterruptedException {
        int accepted = fill(trial.connectTransacted(), "backlog", delayMs)
                .naming("queue 'backlog' has its share", "waiting messages")
                .accepted();
        trial.killAndRestart();
        drain(trial.connectTransacted(), "backlog", accepted);
        return "refused after " + accepted + "; killed and drained";
    }

    private static Refusal sendUntilRefused(JMSProducer producer, Destination to, int bytes) {
        return untilRefused(number -> producer.send(to, body(number, bytes)));
    }

    private static Refusal leakConsumers(JMSContext jms) {
        return untilRefused(number -> jms.createConsumer(jms.createQueue("leaks")));
    }
}
