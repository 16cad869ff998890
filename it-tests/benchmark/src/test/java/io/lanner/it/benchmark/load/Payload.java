package io.lanner.it.benchmark.load;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * One thread's buffer for message bodies. The messages of a sequence are numbered from 0, and must keep their order.
 *
 * <pre>sequence:4 number:4 dueNs:8 noise:1000 sequence:4 number:4</pre>
 */
public final class Payload {
    public static final int BYTES = 1024;

    private static final int NUMBER = 4;
    private static final int DUE = 8;
    private static final int NOISE_START = 16;
    private static final int NOISE_END = BYTES - 8;
    private static final byte[] NOISE = noise();

    private final byte[] bytes = NOISE.clone();
    private final ByteBuffer fields = ByteBuffer.wrap(bytes);

    public BytesMessage write(Session session, int sequence, int number, long dueNs) throws JMSException {
        fields.putInt(0, sequence);
        fields.putInt(NUMBER, number);
        fields.putLong(DUE, dueNs);
        fields.putLong(NOISE_END, fields.getLong(0));
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(bytes);
        return message;
    }

    /** Takes in a message's body, and throws unless it is one that {@link #write} makes. */
    public void read(Message message) throws JMSException {
        BytesMessage body = (BytesMessage) message;
        boolean intact = body.getBodyLength() == BYTES
                && body.readBytes(bytes) == BYTES
                && fields.getLong(0) == fields.getLong(NOISE_END)
                && Arrays.equals(bytes, NOISE_START, NOISE_END, NOISE, NOISE_START, NOISE_END);
        if (!intact) {
            throw new IllegalStateException("The body of " + message.getJMSMessageID() + " has changed");
        }
    }

    public int sequence() {
        return fields.getInt(0);
    }

    public int number() {
        return fields.getInt(NUMBER);
    }

    long dueNs() {
        return fields.getLong(DUE);
    }

    private static byte[] noise() {
        byte[] noise = new byte[BYTES];
        new SplittableRandom(0).nextBytes(noise);
        return noise;
    }
}
