package io.lanner.it.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;

/** One neighbour's time on the server, beside a bystander that is away only while the server is. */
final class Trial implements AutoCloseable {
    private final Server server;
    private final LongStream.Builder latencies = LongStream.builder();
    private final List<Runnable> closers = new CopyOnWriteArrayList<>();
    private Bystander bystander;

    Trial(Server server) {
        this.server = server;
        this.bystander = new Bystander(server, latencies);
    }

    Server server() {
        return server;
    }

    /** Returns a session of the neighbour's, on a socket of its own. It is closed at a kill and at the end. */
    JMSContext connect(int sessionMode) {
        LannerConnectionFactory factory = new LannerConnectionFactory(server.url(Server.NEIGHBOUR, Server.PASSWORD));
        closers.add(factory::close);
        JMSContext jms = factory.createContext(sessionMode);
        closers.add(0, jms::close);
        return jms;
    }

    JMSContext connect() {
        return connect(JMSContext.AUTO_ACKNOWLEDGE);
    }

    JMSContext connectTransacted() {
        return connect(JMSContext.SESSION_TRANSACTED);
    }

    void assertDoctorNames(String holder) throws IOException {
        assertThat(server.doctor()).contains(holder).doesNotContain("Nothing is wrong");
    }

    void killAndRestart() throws IOException, InterruptedException {
        killAndRestart(OptionalInt.empty());
    }

    void killAndRestart(OptionalInt descriptors) throws IOException, InterruptedException {
        bystander.close();
        server.killAndRestart(descriptors);
        disconnect();
        bystander = new Bystander(server, latencies);
    }

    /** Returns the bystander's round trips in nanoseconds, the quickest first, once this is closed. */
    long[] latencies() {
        return latencies.build().sorted().toArray();
    }

    /** The bystander also sees the neighbour leave. Fails if it or the server has come to harm. */
    @Override
    public void close() throws IOException {
        try (Bystander unused = bystander) {
            disconnect();
        } finally {
            server.assertSound();
        }
    }

    private void disconnect() {
        closers.forEach(Runnable::run);
        closers.clear();
    }
}
