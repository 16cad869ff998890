package io.lanner.it.backlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.child.DataFiles;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class BacklogIT {
    private static final int MIB = 1 << 20;

    /** An empty store's four segments, the two that may be wasted, and one that is being copied. */
    private static final int FEW_SEGMENTS = 7;

    /** Two manifests, two locks and the notes. */
    private static final int OTHER_FILES = 5;

    @TempDir
    Path data;

    @Test
    void aBacklogOfSeveralHeapsIsDrainedInOrderAndGivesItsSpaceBack() throws IOException, InterruptedException {
        Run run = Run.of(LannerBroker.class.getName(), 300_000, "48m", data);

        assertThat(run.bytesWhenFull()).isGreaterThan(6L * 48 * MIB);
        assertThat(run.filesLeft()).isLessThanOrEqualTo(FEW_SEGMENTS + OTHER_FILES);
        assertThat(run.bytesLeft()).isLessThan((8L * FEW_SEGMENTS + 1) * MIB);
    }

    @Test
    void oneOldMessagePinsNoNewerFiles() throws JMSException, IOException {
        byte[] old = {1, 2, 3};
        Backlog backlog = new Backlog(120_000, 1000);
        inOneRun(connection -> {
            send(connection, "old", old);
            backlog.fill(connection);
        });
        assertThat(DataFiles.segments(data)).hasSizeGreaterThan(2 * FEW_SEGMENTS);

        inOneRun(backlog::drain);

        assertThat(DataFiles.segments(data)).hasSizeLessThanOrEqualTo(FEW_SEGMENTS);
        inOneRun(connection -> assertThat(receive(connection, "old")).isEqualTo(old));
    }

    @Test
    void aMessageOf64MibSurvivesAReopen() throws JMSException {
        byte[] body = new byte[64 * MIB];
        new SplittableRandom(1).nextBytes(body);

        inOneRun(connection -> send(connection, "large", body));

        inOneRun(connection -> assertThat(Arrays.mismatch(receive(connection, "large"), body))
                .as("the first byte that differs")
                .isEqualTo(-1));
    }

    @Test
    void transactionsOf100000MessagesSurviveAReopen() throws JMSException {
        Backlog backlog = new Backlog(100_000, 100_000);

        inOneRun(backlog::fill);
        inOneRun(backlog::drain);

        inOneRun(connection -> assertThat(receive(connection, Backlog.QUEUE)).isNull());
    }

    private void inOneRun(Work work) throws JMSException {
        try (var factory = LannerBroker.factory(data);
                Connection connection = factory.createConnection()) {
            connection.start();
            work.run(connection);
        }
    }

    private static void send(Connection connection, String queue, byte[] body) throws JMSException {
        Session session = connection.createSession();
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        session.createProducer(session.createQueue(queue)).send(message);
    }

    private static byte @Nullable [] receive(Connection connection, String queue) throws JMSException {
        Session session = connection.createSession();
        Message message = session.createConsumer(session.createQueue(queue)).receiveNoWait();
        return message == null ? null : message.getBody(byte[].class);
    }

    private interface Work {
        void run(Connection connection) throws JMSException;
    }
}
