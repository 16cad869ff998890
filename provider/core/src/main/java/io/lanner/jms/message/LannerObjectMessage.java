package io.lanner.jms.message;

import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.HeapRoom;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A message whose body is a serialized object. It is deserialized only when the application asks for it. */
final class LannerObjectMessage extends LannerMessage implements ObjectMessage {
    private final TrustedClasses trustedClasses;

    /** Empty for null. */
    private byte[] serialized;

    LannerObjectMessage(byte[] serialized, TrustedClasses trustedClasses) {
        this.serialized = serialized;
        this.trustedClasses = trustedClasses;
    }

    @Override
    public void setObject(@Nullable Serializable object) throws JMSException {
        checkWritable();
        serialized = object == null ? NO_BYTES : serialize(object);
    }

    @Override
    public @Nullable Serializable getObject() throws JMSException {
        try {
            return serialized.length == 0 ? null : trustedClasses.deserialize(serialized);
        } catch (OutOfMemoryError e) {
            throw Errors.toJms(HeapRoom.refusal("deserialize an object of " + serialized.length + " bytes", e));
        }
    }

    @Override
    public void clearBody() {
        super.clearBody();
        serialized = NO_BYTES;
    }

    @Override
    BodyType bodyType() {
        return BodyType.OBJECT;
    }

    @Override
    byte[] encodeBody() {
        return serialized;
    }

    @Override
    @Nullable
    Object body() throws JMSException {
        return getObject();
    }

    private static byte[] serialize(Serializable object) throws JMSException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
            out.flush();
            return bytes.toByteArray();
        } catch (OutOfMemoryError e) {
            throw Errors.toJms(HeapRoom.refusal("serialize the object", e));
        } catch (IOException e) {
            throw Errors.linked(new MessageFormatException("Cannot serialize the object: " + e), e);
        }
    }
}
