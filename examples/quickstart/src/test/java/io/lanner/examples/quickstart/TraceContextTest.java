package io.lanner.examples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tracing libraries carry the W3C headers as string properties. */
class TraceContextTest {
    private static final Map<String, String> HEADERS = Map.of(
            "traceparent", "00-7d1c5e0a9b3f4c2e8a6d0f1b2c3e4a59-3c9e1f7a5b2d8e04-01",
            "tracestate", "shop=a1:b2,tenant@warehouse=c3",
            "baggage", "customer=Zo%C3%AB;sensitive, region=north");

    @Test
    void theHeadersOutliveARestartUnchanged(@TempDir Path data) throws JMSException {
        String url = "embedded:" + data + "?autoCreate=true";
        try (var factory = new LannerConnectionFactory(url);
                JMSContext jms = factory.createContext()) {
            JMSProducer producer = jms.createProducer();
            HEADERS.forEach(producer::setProperty);
            producer.send(jms.createQueue("orders"), "a leather hood");
        }

        try (var factory = new LannerConnectionFactory(url);
                JMSContext jms = factory.createContext()) {
            Message received = jms.createConsumer(jms.createQueue("orders")).receiveNoWait();

            for (Map.Entry<String, String> header : HEADERS.entrySet()) {
                assertThat(received.getObjectProperty(header.getKey())).isEqualTo(header.getValue());
            }
        }
    }
}
