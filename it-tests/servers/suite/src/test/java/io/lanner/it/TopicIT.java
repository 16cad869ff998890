package io.lanner.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.lanner.it.app.DurableBean;
import io.lanner.it.app.OtherSharingBean;
import io.lanner.it.app.Sender;
import io.lanner.it.app.SharingBean;
import io.lanner.it.app.Sightings;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.SharedServer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.container.test.api.OperateOnDeployment;
import org.jboss.arquillian.container.test.api.RunAsClient;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/** Topic beans, which are deployed and undeployed while another application publishes. */
@OnSharedServer
@ExtendWith(ArquillianExtension.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TopicIT {
    private static final String PUBLISHER = "publisher";
    private static final String SUBSCRIBERS = "subscribers";

    @Deployment(name = PUBLISHER)
    static WebArchive publisher() {
        return Wars.of(PUBLISHER);
    }

    @Deployment(name = SUBSCRIBERS, managed = false)
    static WebArchive subscribers() {
        return Wars.of(SUBSCRIBERS, DurableBean.class, SharingBean.class, OtherSharingBean.class);
    }

    @Test
    @Order(1)
    @RunAsClient
    void deployTheSubscribers(@ArquillianResource Deployer deployer) {
        deployer.deploy(SUBSCRIBERS);

        SharedServer.server().awaitOutput("Delivering prices to " + DurableBean.class.getName());
    }

    @Test
    @Order(2)
    @OperateOnDeployment(SUBSCRIBERS)
    void beansThatShareASubscriptionDivideItsMessages() throws Exception {
        Set<String> receivers = new HashSet<>();
        for (int i = 0; i < 60; i++) {
            publish("shared", "shared " + i);
            receivers.add(Sightings.next("shared " + i).queue());
        }
        publish("durable", "while deployed");

        assertEquals("durable", Sightings.next("while deployed").queue());
        assertEquals(Set.of("sharing", "other sharing"), receivers);
        assertEquals(
                0,
                IntStream.range(0, 60).map(i -> Sightings.unread("shared " + i)).sum());
    }

    @Test
    @Order(3)
    @RunAsClient
    void undeployTheSubscribers(@ArquillianResource Deployer deployer) throws IOException {
        deployer.undeploy(SUBSCRIBERS);

        assertFalse(SharedServer.server().output().contains("did not end within"));
    }

    @Test
    @Order(4)
    @OperateOnDeployment(PUBLISHER)
    void publishMeanwhile() throws Exception {
        assertNotNull(publish("shared", "missed"));
        assertNotNull(publish("durable", "while undeployed"));
    }

    @Test
    @Order(5)
    @RunAsClient
    void redeployTheSubscribers(@ArquillianResource Deployer deployer) {
        deployTheSubscribers(deployer);
    }

    @Test
    @Order(6)
    @OperateOnDeployment(SUBSCRIBERS)
    void onlyTheDurableBeanGetsWhatWasPublishedMeanwhile() throws Exception {
        publish("shared", "after the redeployment");

        assertEquals(1, Sightings.next("while undeployed").deliveryCount());
        Sightings.next("after the redeployment");
        assertEquals(0, Sightings.unread("missed"));
    }

    @Test
    @Order(7)
    @RunAsClient
    void undeployThemAgain(@ArquillianResource Deployer deployer) throws IOException {
        undeployTheSubscribers(deployer);
    }

    private static String publish(String audience, String text) throws Exception {
        try (JMSContext jms = Sender.factory().createContext()) {
            Message message = jms.createTextMessage(text);
            jms.createProducer().setProperty("audience", audience).send(jms.createTopic("prices"), message);
            return message.getJMSMessageID();
        }
    }
}
