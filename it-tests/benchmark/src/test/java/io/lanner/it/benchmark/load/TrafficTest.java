package io.lanner.it.benchmark.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrafficTest {
    @Test
    void aRunEndsWithAnAuditOfAllItsReceivers() throws JMSException {
        try (var factory = new LannerConnectionFactory("memory:traffic")) {
            Traffic traffic = new Traffic(1);
            Outlet outlet = traffic.outlet(factory.createConnection().createSession());
            BytesMessage message = (BytesMessage) outlet.next(0);
            for (Intake intake : List.of(traffic.intake(), traffic.intake())) {
                message.reset();
                intake.accept(message);
            }

            assertThatThrownBy(traffic::finish).hasMessage("Message 0 of sequence 0 came twice");
        }
    }
}
