package io.lanner.console;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueProperties;
import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.Standby;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.log.Log;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.session.BranchId;
import io.lanner.store.JournalStore;
import io.lanner.testing.Xids;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console in Chromium. It leaves a picture of each view in {@code target/screenshots}. */
@Tag("slow")
class BrowserTest extends ConsoleFixture {
    private static final AtomicBoolean DESERIALIZED = new AtomicBoolean();
    private static Chromium browser;

    /** Says so if anything deserializes it. */
    record Telltale() implements Serializable {
        private Object readResolve() {
            DESERIALIZED.set(true);
            return this;
        }
    }

    @BeforeAll
    static void launch() {
        browser = new Chromium();
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void logIn() {
        browser.open(console.url());
        browser.type("[name=user]", "admin");
        browser.type("[name=password]", PASSWORD + "\n");
        browser.awaitText("Queues on shop");
    }

    @AfterEach
    void leave() {
        browser.open("about:blank");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void anOperatorSeesWhyMessagesDiedReadsOneAndReplaysThem() throws IOException {
        deadLetter("customers' orders", "{\"order\": 17}");
        deadLetter("audit", "another");
        manager.update("customers' orders", QueueProperties.NONE.withMaxDeliveries(10));
        send("customers' orders", Message.of("late").withDeadLetter(true).withTimeToBeReceived(Duration.ofMillis(1)));
        await().until(() -> manager.refresh(DEAD).messages() == 3);

        browser.click("Dead letters");
        browser.awaitText("Delivery failed 1 times", "Its time to be received ran out.");
        browser.screenshot("dead-letters");
        browser.click(DEAD);
        browser.click("Open");
        browser.awaitText("From customers' orders. Delivery failed", "{\"order\": 17}");
        assertThat(browser.text()).doesNotContain("another");
        browser.screenshot("message");
        browser.click("Dead letters");
        browser.awaitText("NACK_RECEIVE_TIMEOUT");
        browser.click("Replay");

        assertThat(browser.agree()).isEqualTo("Send 1 messages back to customers' orders?");
        browser.awaitText("Replayed 1 of 1 messages.");
        assertThat(manager.refresh("customers' orders").messages()).isEqualTo(1);
        assertThat(manager.refresh(DEAD).messages()).isEqualTo(2);
    }

    @Test
    void usersTextStaysTextAndAnObjectStaysBytes() {
        String markup = "<img src=x onerror=alert(1)>";
        send(markup, Message.of("<script>alert(2)</script>").withLabel(markup).withProperties(Map.of(markup, markup)));
        try (var factory = new LannerConnectionFactory("embedded:" + data);
                JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue(markup), new Telltale());
        }

        browser.click(markup);
        browser.awaitText("<script>alert(2)</script>", "ac ed 00 05");
        browser.click("Open");
        browser.awaitText("Label\n" + markup, markup + "\n" + markup);

        assertThat(browser.count("main img, main script")).isZero();
        assertThat(DESERIALIZED).isFalse();
    }

    @Test
    void queuesArePagedFilteredPausedAndSearched() throws IOException {
        IntStream.range(0, 120).forEach(n -> manager.create("queue-" + n));
        manager.create("orders", QueueProperties.NONE.withQuotaKb(8192));
        MessageQueue orders = manager.open("orders", Access.SEND);
        browser.awaitText("1 to 50 of 124");
        for (int n = 0; n < 30_000; n++) {
            orders.send(Message.of("order " + n).withProperties(Map.of("n", n)).withDelivery(Delivery.EXPRESS));
        }
        browser.awaitText("30,000", "no consumer", "% of 8 MB");
        assertThat(browser.text()).doesNotContain("Peak 0/s");
        browser.screenshot("queues");

        browser.click("Next");
        browser.awaitText("51 to 100 of 124");
        browser.type("[type=search]", "ORD");
        browser.click("orders");
        browser.click("Pause");
        browser.awaitText("Delivery is paused.");
        browser.type("[aria-label=Selector]", "n = 29999\n");
        browser.awaitText("order 29999");
        browser.click("Open");
        browser.click("Delete…");
        browser.agree();

        browser.awaitText("Deleted the message.", "29,999");
        assertThat(manager.refresh("orders").properties().paused()).isTrue();
    }

    @Test
    void aClustersMembersAreShownWithTheirRolesAndLag() throws IOException {
        List<MemberInfo> members = List.of(
                new MemberInfo("a", "mq1:18110", MemberInfo.Role.LEADER, 9000, 0),
                new MemberInfo("b", "mq2:18110", MemberInfo.Role.UNREACHABLE, 1000, 8000));
        browser.open("about:blank");
        manager.close();
        Files.writeString(data.resolve("lanner.properties"), "listen=127.0.0.1:0");
        Log store = JournalStore.open(DataDirectory.storeIn(data), JournalStore.MIN_SEGMENT_BYTES);
        Log withMembers = (Log) Proxy.newProxyInstance(
                Log.class.getClassLoader(),
                new Class<?>[] {Log.class},
                (proxy, method, arguments) ->
                        method.getName().equals("members") ? members : method.invoke(store, arguments));
        try (Standby leader = new Standby(data, () -> "It is starting.")) {
            leader.start(withMembers, "shop");
            browser.open(console.url());

            browser.awaitText("a mq1:18110 leader 0", "b mq2:18110 unreachable 8,000");
            browser.screenshot("members");
            browser.open("about:blank");
        }
    }

    @Test
    void outgoingQueuesAndBranchesInDoubtAreShownAndDecided() throws Exception {
        send("warehouse\\private$\\picking", Message.of("one hood"));
        BranchId xid = Xids.xid("doubtful");
        manager.xaResource().start(xid, XAResource.TMNOFLAGS);
        send("orders", Message.of("undecided"));
        manager.xaResource().end(xid, XAResource.TMSUCCESS);
        manager.xaResource().prepare(xid);

        browser.click("Outgoing");
        browser.awaitText("warehouse\\private$\\picking", "Peer warehouse cannot be reached");
        browser.screenshot("outgoing");
        browser.click("In doubt");
        browser.awaitText(xid.toString());
        browser.screenshot("transactions");
        browser.click("Commit…");
        browser.agree();
        browser.awaitText("heuristically committed");
        assertThat(manager.refresh("orders").messages()).isEqualTo(1);

        browser.click("Log out");
        browser.awaitText("Password");
    }
}
