package io.lanner.jms.message;

import io.lanner.spi.message.Body;
import io.lanner.spi.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message whose body is named values. */
public final class LannerMapMessage extends LannerMessage implements MapMessage {
    private final Map<String, @Nullable Object> values;

    public LannerMapMessage(Map<String, @Nullable Object> values) {
        this.values = values;
    }

    @Override
    public boolean getBoolean(String name) throws JMSException {
        return Conversions.toBoolean(values.get(name));
    }

    @Override
    public byte getByte(String name) throws JMSException {
        return Conversions.toByte(values.get(name));
    }

    @Override
    public short getShort(String name) throws JMSException {
        return Conversions.toShort(values.get(name));
    }

    @Override
    public char getChar(String name) throws JMSException {
        return Conversions.toChar(values.get(name));
    }

    @Override
    public int getInt(String name) throws JMSException {
        return Conversions.toInt(values.get(name));
    }

    @Override
    public long getLong(String name) throws JMSException {
        return Conversions.toLong(values.get(name));
    }

    @Override
    public float getFloat(String name) throws JMSException {
        return Conversions.toFloat(values.get(name));
    }

    @Override
    public double getDouble(String name) throws JMSException {
        return Conversions.toDouble(values.get(name));
    }

    @Override
    public @Nullable String getString(String name) throws JMSException {
        return Conversions.toString(values.get(name));
    }

    @Override
    public byte @Nullable [] getBytes(String name) throws JMSException {
        return Conversions.toBytes(values.get(name));
    }

    @Override
    public @Nullable Object getObject(String name) {
        return Conversions.copy(values.get(name));
    }

    @Override
    public Enumeration<String> getMapNames() {
        return Collections.enumeration(List.copyOf(values.keySet()));
    }

    @Override
    public boolean itemExists(String name) {
        return values.containsKey(name);
    }

    @Override
    public void setBoolean(String name, boolean value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setByte(String name, byte value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setShort(String name, short value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setChar(String name, char value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setInt(String name, int value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setLong(String name, long value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setFloat(String name, float value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setDouble(String name, double value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setString(String name, @Nullable String value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setBytes(String name, byte @Nullable [] value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
        setObject(name, Conversions.slice(value, offset, length));
    }

    @Override
    public void setObject(String name, @Nullable Object value) throws JMSException {
        Conversions.checkName(name);
        checkWritable();
        values.put(name, Conversions.toBodyValue(value));
    }

    @Override
    public void clearBody() {
        super.clearBody();
        values.clear();
    }

    @Override
    BodyType bodyType() {
        return BodyType.MAP;
    }

    @Override
    byte[] encodeBody() {
        return new Body.NamedValues(values).encode();
    }

    @Override
    @Nullable
    Object body() {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        values.forEach((name, value) -> copy.put(name, Conversions.copy(value)));
        return copy.isEmpty() ? null : copy;
    }
}
