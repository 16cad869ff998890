package io.lanner.it.benchmark.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadTest {
    @AutoClose
    private final LannerConnectionFactory factory = new LannerConnectionFactory("memory:payload");

    private Session session;

    @BeforeEach
    void openSession() throws JMSException {
        session = factory.createConnection().createSession();
    }

    @Test
    void aBodyCarriesItsSequenceNumberAndTime() throws JMSException {
        Payload payload = read(body());

        assertThat(body()).hasSize(1024);
        assertThat(payload.sequence()).isEqualTo(3);
        assertThat(payload.number()).isEqualTo(70_000);
        assertThat(payload.dueNs()).isEqualTo(-5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 16, 500, 1015, 1023})
    void aChangedByteIsCaught(int index) throws JMSException {
        byte[] body = body();
        body[index]++;

        assertThatThrownBy(() -> read(body)).hasMessageContaining("has changed");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1023, 1025})
    void aChangedLengthIsCaught(int length) {
        assertThatThrownBy(() -> read(Arrays.copyOf(body(), length))).hasMessageContaining("has changed");
    }

    private byte[] body() throws JMSException {
        BytesMessage message = new Payload().write(session, 3, 70_000, -5);
        message.reset();
        return message.getBody(byte[].class);
    }

    private Payload read(byte[] body) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        message.reset();
        Payload payload = new Payload();
        payload.read(message);
        return payload;
    }
}
