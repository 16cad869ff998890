package io.lanner.ra;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.connect.Connector;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import jakarta.jms.JMSContext;
import java.io.InputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An administered object in an object message, as version 1 of the store has it, when its superclass was elsewhere. */
class StoredDefinitionTest extends AdapterFixture {
    @Test
    void itIsReadWithItsNameAndProperties() throws Exception {
        try (LannerConnectionFactory trusting =
                        new LannerConnectionFactory(adapter.getUrl() + "?autoCreate=true&trustedClasses=io.lanner.**");
                JMSContext context = trusting.createContext();
                InputStream stored = getClass().getResourceAsStream("/format-1-administered-queue.ser")) {
            var consumer = context.createConsumer(orders);
            sendObject(stored.readAllBytes());

            AdministeredQueue read = consumer.receiveBodyNoWait(AdministeredQueue.class);

            assertThat(read.getName()).isEqualTo("orders");
            assertThat(read.getQuota()).isEqualTo("100");
        }
    }

    private void sendObject(byte[] body) {
        Address queue = Address.queue("orders");
        Headers headers = new Headers(
                new MessageId.Source().next(), 4, 0, 0, 0, BodyType.OBJECT, queue, null, null, null, Map.of());
        try (Connector connector = new Connector(adapter.getUrl());
                ManagerSession session = connector.openSession()) {
            session.send(Scope.NONE, queue, Envelope.of(headers, body), Delivery.RECOVERABLE)
                    .join();
        }
    }
}
