package io.lanner.ra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import io.lanner.jms.message.LannerTopic;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Another provider's destination objects, as Payara makes them for plain definitions. */
class ForeignDestinationTest extends AdapterFixture {
    @RegisterExtension
    final FakeJndi jndi = new FakeJndi();

    private JMSContext inContainer;

    @BeforeEach
    void connect() {
        inContainer = new FakePool(adapter).factory().createContext();
    }

    @Test
    void aContainerCreatesItWhicheverWayItIsFirstUsed() throws JMSException {
        inContainer.createProducer().send(foreign(Queue.class, "orders"), "order");
        assertThat(receiveNoWait()).isEqualTo("order");

        assertThat(inContainer
                        .createBrowser(foreign(Queue.class, "browsed"))
                        .getEnumeration()
                        .hasMoreElements())
                .isFalse();

        JMSConsumer subscriber = inContainer.createConsumer(foreign(Topic.class, "prices"));
        client.createProducer().send(new LannerTopic("prices"), "price");
        assertThat(subscriber.receiveBodyNoWait(String.class)).isEqualTo("price");
    }

    @Test
    void aReplyCanBeSentBeforeTheRequesterReadsItsQueue() throws JMSException {
        inContainer
                .createProducer()
                .setJMSReplyTo(foreign(Queue.class, "replies"))
                .send(foreign(Queue.class, "orders"), "request");

        Destination replyTo = client.createConsumer(orders).receiveNoWait().getJMSReplyTo();
        inContainer.createProducer().send(replyTo, "reply");

        assertThat(inContainer.createConsumer(new LannerQueue("replies")).receiveBodyNoWait(String.class))
                .isEqualTo("reply");
    }

    @Test
    void outsideAContainerItMustExist() {
        try (LannerConnectionFactory plain = new LannerConnectionFactory("embedded:" + directory)) {
            JMSContext context = plain.createContext();
            Queue queue = foreign(Queue.class, "orders");
            assertThatThrownBy(() -> context.createProducer().send(queue, "early"))
                    .isInstanceOf(InvalidDestinationRuntimeException.class);

            send("order");
            assertThat(context.createConsumer(queue).receiveBodyNoWait(String.class))
                    .isEqualTo("order");
        }
    }

    @Test
    void oneThatNamesNothingHereIsInvalid() {
        List<Destination> invalid = List.of(
                foreign(TemporaryQueue.class, "orders"),
                foreign(TemporaryTopic.class, "orders"),
                foreign(Destination.class, "orders"),
                foreign(Queue.class, null),
                foreign(Topic.class, "a+b"));

        assertThat(invalid).allSatisfy(destination -> {
            assertThatThrownBy(() -> inContainer.createProducer().send(destination, "nowhere"))
                    .isInstanceOf(InvalidDestinationRuntimeException.class);
            assertThatThrownBy(() -> inContainer.createConsumer(destination))
                    .isInstanceOf(InvalidDestinationRuntimeException.class);
            jndi.bind("orders", destination);
            assertThatThrownBy(() -> adapter.endpointActivation(container.endpoints(true, this::record), spec()))
                    .hasMessageContaining("destination is wrong");
        });
    }

    @Test
    void aBeanReadsTheQueueThatJndiNames() throws Exception {
        jndi.bind("jms/incoming", foreign(Queue.class, "orders"));
        LannerActivationSpec spec = new LannerActivationSpec();
        spec.setDestinationLookup("jms/incoming");
        adapter.endpointActivation(container.endpoints(true, this::record), spec);

        inContainer.createProducer().send(orders, "order");

        assertThat(nextDelivery()).isEqualTo("order 1");
    }

    private static <T extends Destination> T foreign(Class<T> type, String name) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> name));
    }
}
