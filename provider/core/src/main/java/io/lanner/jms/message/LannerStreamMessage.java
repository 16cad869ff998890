package io.lanner.jms.message;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.message.Body;
import io.lanner.spi.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message whose body is a sequence of values. A read that fails does not move on, so it can be tried as another type. */
public final class LannerStreamMessage extends LannerMessage implements StreamMessage {
    private static final int NOT_IN_BYTES = -1;

    private final List<@Nullable Object> values;
    private int position;

    /** How much of the current value {@link #readBytes} has returned. */
    private int bytesRead = NOT_IN_BYTES;

    public LannerStreamMessage(List<@Nullable Object> values) {
        this.values = values;
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return advance(Conversions.toBoolean(whole()));
    }

    @Override
    public byte readByte() throws JMSException {
        return advance(Conversions.toByte(whole()));
    }

    @Override
    public short readShort() throws JMSException {
        return advance(Conversions.toShort(whole()));
    }

    @Override
    public char readChar() throws JMSException {
        return advance(Conversions.toChar(whole()));
    }

    @Override
    public int readInt() throws JMSException {
        return advance(Conversions.toInt(whole()));
    }

    @Override
    public long readLong() throws JMSException {
        return advance(Conversions.toLong(whole()));
    }

    @Override
    public float readFloat() throws JMSException {
        return advance(Conversions.toFloat(whole()));
    }

    @Override
    public double readDouble() throws JMSException {
        return advance(Conversions.toDouble(whole()));
    }

    @Override
    public @Nullable String readString() throws JMSException {
        return advance(Conversions.toString(whole()));
    }

    @Override
    public @Nullable Object readObject() throws JMSException {
        return advance(Conversions.copy(whole()));
    }

    @Override
    public int readBytes(byte[] buffer) throws JMSException {
        Object value = current();
        if (value == null) {
            return advance(-1);
        }
        if (!(value instanceof byte[] bytes)) {
            throw Conversions.cannotConvert(value, "byte[]");
        }
        if (bytesRead == bytes.length) {
            return advance(-1);
        }
        int offset = Math.max(0, bytesRead);
        int count = Math.min(buffer.length, bytes.length - offset);
        System.arraycopy(bytes, offset, buffer, 0, count);
        bytesRead = offset + count;
        // A full buffer obliges the caller to ask again, even if nothing is left.
        return count < buffer.length ? advance(count) : count;
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeString(@Nullable String value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeBytes(byte @Nullable [] value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        writeObject(Conversions.slice(value, offset, length));
    }

    @Override
    public void writeObject(@Nullable Object value) throws JMSException {
        checkWritable();
        values.add(Conversions.toBodyValue(value));
    }

    @Override
    public void reset() {
        makeBodyReadOnly();
        position = 0;
        bytesRead = NOT_IN_BYTES;
    }

    @Override
    public void clearBody() {
        super.clearBody();
        values.clear();
    }

    @Override
    BodyType bodyType() {
        return BodyType.STREAM;
    }

    @Override
    byte[] encodeBody() {
        return new Body.ValueSequence(values).encode();
    }

    @Override
    Object body() throws JMSException {
        throw new MessageFormatException("A StreamMessage's body can only be read value by value.");
    }

    private @Nullable Object current() throws JMSException {
        checkReadable();
        if (position == values.size()) {
            throw new MessageEOFException("The body has no more values.");
        }
        return values.get(position);
    }

    private @Nullable Object whole() throws JMSException {
        Object value = current();
        if (bytesRead == NOT_IN_BYTES) {
            return value;
        }
        if (bytesRead < ((byte[]) requireNonNull(value)).length) {
            throw new MessageFormatException("A byte array is partly read. Call readBytes until it ends.");
        }
        advance(value);
        return current();
    }

    private <T extends @Nullable Object> T advance(T value) {
        position++;
        bytesRead = NOT_IN_BYTES;
        return value;
    }
}
