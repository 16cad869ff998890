package io.lanner.jms.message;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.HeapRoom;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is bytes, read and written as {@code DataInput} and {@code DataOutput} do. */
public final class LannerBytesMessage extends LannerMessage implements BytesMessage {
    /** Stands in while the body is being written, when nothing reads it. */
    private static final ByteBuffer NOTHING = ByteBuffer.wrap(NO_BYTES);

    private final BodyBuffer written = new BodyBuffer();

    /** The body once it is read-only. Its array may be shared with the queue manager. */
    private ByteBuffer readable;

    public LannerBytesMessage() {
        readable = NOTHING;
    }

    public LannerBytesMessage(byte[] body) {
        readable = ByteBuffer.wrap(body);
    }

    @Override
    public long getBodyLength() throws JMSException {
        checkReadable();
        return readable.limit();
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return readByte() != 0;
    }

    @Override
    public byte readByte() throws JMSException {
        return next(Byte.BYTES).get();
    }

    @Override
    public int readUnsignedByte() throws JMSException {
        return Byte.toUnsignedInt(readByte());
    }

    @Override
    public short readShort() throws JMSException {
        return next(Short.BYTES).getShort();
    }

    @Override
    public int readUnsignedShort() throws JMSException {
        return Short.toUnsignedInt(readShort());
    }

    @Override
    public char readChar() throws JMSException {
        return next(Character.BYTES).getChar();
    }

    @Override
    public int readInt() throws JMSException {
        return next(Integer.BYTES).getInt();
    }

    @Override
    public long readLong() throws JMSException {
        return next(Long.BYTES).getLong();
    }

    @Override
    public float readFloat() throws JMSException {
        return next(Float.BYTES).getFloat();
    }

    @Override
    public double readDouble() throws JMSException {
        return next(Double.BYTES).getDouble();
    }

    @Override
    public String readUTF() throws JMSException {
        int start = next(Short.BYTES).position();
        int length = Short.BYTES + Short.toUnsignedInt(readable.getShort(start));
        try {
            String text =
                    new DataInputStream(new ByteArrayInputStream(next(length).array(), start, length)).readUTF();
            readable.position(start + length);
            return text;
        } catch (IOException e) {
            throw Errors.linked(new MessageFormatException("The next bytes are not a string: " + e.getMessage()), e);
        }
    }

    @Override
    public int readBytes(byte[] buffer) throws JMSException {
        return readBytes(buffer, buffer.length);
    }

    @Override
    public int readBytes(byte[] buffer, int length) throws JMSException {
        checkReadable();
        Objects.checkFromIndexSize(0, length, buffer.length);
        if (!readable.hasRemaining()) {
            return -1;
        }
        int count = Math.min(length, readable.remaining());
        readable.get(buffer, 0, count);
        return count;
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        write(out -> out.writeBoolean(value));
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        write(out -> out.writeByte(value));
    }

    @Override
    public void writeShort(short value) throws JMSException {
        write(out -> out.writeShort(value));
    }

    @Override
    public void writeChar(char value) throws JMSException {
        write(out -> out.writeChar(value));
    }

    @Override
    public void writeInt(int value) throws JMSException {
        write(out -> out.writeInt(value));
    }

    @Override
    public void writeLong(long value) throws JMSException {
        write(out -> out.writeLong(value));
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        write(out -> out.writeFloat(value));
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        write(out -> out.writeDouble(value));
    }

    @Override
    public void writeUTF(String value) throws JMSException {
        write(out -> out.writeUTF(value));
    }

    @Override
    public void writeBytes(byte[] value) throws JMSException {
        writeBytes(value, 0, value.length);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        checkWritable();
        Errors.withRoomTo("write the body", () -> {
            written.write(value, offset, length);
            return written;
        });
    }

    @Override
    public void writeObject(Object value) throws JMSException {
        requireNonNull(value, "A BytesMessage cannot hold null");
        if (value instanceof Boolean flag) {
            writeBoolean(flag);
        } else if (value instanceof Byte number) {
            writeByte(number);
        } else if (value instanceof Short number) {
            writeShort(number);
        } else if (value instanceof Character character) {
            writeChar(character);
        } else if (value instanceof Integer number) {
            writeInt(number);
        } else if (value instanceof Long number) {
            writeLong(number);
        } else if (value instanceof Float number) {
            writeFloat(number);
        } else if (value instanceof Double number) {
            writeDouble(number);
        } else if (value instanceof String text) {
            writeUTF(text);
        } else if (value instanceof byte[] bytes) {
            writeBytes(bytes);
        } else {
            throw Conversions.cannotHold(value);
        }
    }

    @Override
    public void reset() {
        readable = ByteBuffer.wrap(encodeBody());
        makeBodyReadOnly();
    }

    @Override
    public void clearBody() {
        super.clearBody();
        written.clear();
        readable = NOTHING;
    }

    @Override
    BodyType bodyType() {
        return BodyType.BYTES;
    }

    @Override
    byte[] encodeBody() {
        return isBodyReadOnly() ? readable.array() : written.contents();
    }

    @Override
    @Nullable
    Object body() throws JMSException {
        return Errors.withRoomTo("copy the body", () -> {
            reset();
            return readable.limit() == 0 ? null : readable.array().clone();
        });
    }

    /** Spares the copy that asking for the body makes. */
    @Override
    @SuppressWarnings("rawtypes") // As Message declares it.
    public boolean isBodyAssignableTo(Class bodyType) {
        reset();
        return readable.limit() == 0 || bodyType.isInstance(NO_BYTES);
    }

    private ByteBuffer next(int bytes) throws JMSException {
        checkReadable();
        if (readable.remaining() < bytes) {
            throw new MessageEOFException(
                    "The body has " + readable.remaining() + " bytes left, and " + bytes + " are needed.");
        }
        return readable;
    }

    private void write(Write write) throws JMSException {
        checkWritable();
        try {
            write.to(new DataOutputStream(written));
        } catch (OutOfMemoryError e) {
            throw Errors.toJms(HeapRoom.refusal("write the body", e));
        } catch (IOException e) {
            throw Errors.linked(new MessageFormatException("Cannot write the value: " + e.getMessage()), e);
        }
    }

    private interface Write {
        void to(DataOutputStream out) throws IOException;
    }
}
