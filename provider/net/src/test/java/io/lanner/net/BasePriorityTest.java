package io.lanner.net;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.ReceivedMessage;
import io.lanner.embedded.ListeningManager;
import io.lanner.net.testing.LoopbackProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two real managers and a link that is held while messages gather. */
class BasePriorityTest {
    /** The lower seven bytes of a lookup id count a manager's arrivals. */
    private static final long ARRIVAL = (1L << 56) - 1;

    @ParameterizedTest
    @CsvSource({"b, 'urgent 1,urgent 2,routine 1,routine 2'", "DIRECT=OS:b, 'routine 1,urgent 1,routine 2,urgent 2'"})
    void theHigherBasePriorityCrossesFirstExceptByDirectNames(String machine, String order, @TempDir Path root)
            throws IOException {
        try (ListeningManager b = new ListeningManager(root.resolve("b"));
                LoopbackProxy link = new LoopbackProxy(b.port());
                QueueManager receiver = Lanner.connect(ListeningManager.url(b.port()));
                QueueManager sender = startSender(root, link)) {
            receiver.create(".\\routine");
            receiver.create(".\\urgent", QueueProperties.NONE.withBasePriority(10));
            MessageQueue routine = sender.open(machine + "\\routine", Access.SEND);
            MessageQueue urgent = sender.open(machine + "\\urgent", Access.SEND);

            link.refuse();
            link.cut();
            await().until(() ->
                    sender.outgoing().stream().allMatch(queue -> queue.state() == OutgoingInfo.State.WAITING));
            for (int i = 1; i <= 2; i++) {
                routine.send(Message.of("routine " + i));
                urgent.send(Message.of("urgent " + i));
            }
            link.admit();

            assertThat(Stream.of(".\\routine", ".\\routine", ".\\urgent", ".\\urgent")
                            .map(name -> receiver.open(name, Access.RECEIVE)
                                    .receive(Duration.ofSeconds(30))
                                    .orElseThrow())
                            .sorted(Comparator.comparingLong(message -> message.lookupId() & ARRIVAL))
                            .map(ReceivedMessage::text))
                    .containsExactly(order.split(",", -1));
        }
    }

    private static QueueManager startSender(Path root, LoopbackProxy link) throws IOException {
        Path data = Files.createDirectory(root.resolve("a"));
        Files.write(
                data.resolve("lanner.properties"),
                List.of("name=a", "directory=b", "peer.b.url=" + ListeningManager.url(link.port())));
        return Lanner.connect("embedded:" + data);
    }
}
