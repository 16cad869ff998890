package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.it.app.DurableBean;
import io.lanner.it.app.OtherSharingBean;
import io.lanner.it.app.PricesServlet;
import io.lanner.it.app.SharingBean;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Topic beans, which are deployed and undeployed while another application publishes. */
@OnSharedServer
class TopicIT {
    private static final int BEANS = 3;
    private static final int SHARED_MESSAGES = 60;

    private final AppServer server = SharedServer.server();
    private Path publisher;
    private Path subscribers;

    @BeforeEach
    void deploy(@TempDir Path directory) throws IOException {
        publisher = Wars.export(Wars.of("publisher", PricesServlet.class), directory);
        subscribers = Wars.export(
                Wars.of(
                        "subscribers",
                        PricesServlet.class,
                        DurableBean.class,
                        SharingBean.class,
                        OtherSharingBean.class),
                directory);
        server.deploy(publisher);
        deployTheSubscribers();
    }

    @AfterEach
    void undeploy() throws IOException {
        server.undeploy(publisher);
        server.undeploy(subscribers);

        assertThat(server.output()).doesNotContain("did not end within");
    }

    @Test
    void beansThatShareASubscriptionDivideItsMessages() throws IOException {
        Set<String> receivers = new HashSet<>();
        for (int i = 0; i < SHARED_MESSAGES; i++) {
            publish("shared", "shared-" + i);
            receivers.add(next("shared-" + i));
        }

        assertThat(receivers).containsExactlyInAnyOrder("sharing, delivery 1", "other sharing, delivery 1");
        for (int i = 0; i < SHARED_MESSAGES; i++) {
            assertThat(unread("shared-" + i)).as("repeats of message %d", i).isZero();
        }
    }

    @Test
    void onlyTheDurableBeanGetsWhatWasPublishedWhileItWasUndeployed() throws IOException {
        publish("durable", "before");
        assertThat(next("before")).isEqualTo("durable, delivery 1");

        server.undeploy(subscribers);
        publish("shared", "missed");
        publish("durable", "kept");
        deployTheSubscribers();
        publish("shared", "after");

        assertThat(next("kept")).isEqualTo("durable, delivery 1");
        assertThat(next("after")).contains("sharing");
        assertThat(unread("missed")).isZero();
    }

    private void deployTheSubscribers() throws IOException {
        long before = activations();
        server.deploy(subscribers);
        await().atMost(AppServer.PATIENCE).until(() -> activations() >= before + BEANS);
    }

    private long activations() throws IOException {
        return server.output()
                .lines()
                .filter(line -> line.contains("Delivering prices to "))
                .count();
    }

    private void publish(String audience, String text) throws IOException {
        server.get("/publisher/publish?audience=" + audience + "&text=" + text);
    }

    private String next(String text) throws IOException {
        return server.get("/subscribers/next?text=" + text);
    }

    private int unread(String text) throws IOException {
        return Integer.parseInt(server.get("/subscribers/unread?text=" + text));
    }
}
