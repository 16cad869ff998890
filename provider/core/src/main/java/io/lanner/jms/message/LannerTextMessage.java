package io.lanner.jms.message;

import io.lanner.spi.message.Body;
import io.lanner.spi.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.jspecify.annotations.Nullable;

/** A message whose body is a string. */
public final class LannerTextMessage extends LannerMessage implements TextMessage {
    private @Nullable String text;

    public LannerTextMessage(@Nullable String text) {
        this.text = text;
    }

    @Override
    public @Nullable String getText() {
        return text;
    }

    @Override
    public void setText(@Nullable String value) throws JMSException {
        checkWritable();
        text = value;
    }

    @Override
    public void clearBody() {
        super.clearBody();
        text = null;
    }

    @Override
    BodyType bodyType() {
        return BodyType.TEXT;
    }

    @Override
    byte[] encodeBody() {
        return Body.Text.encode(text);
    }

    @Override
    @Nullable
    Object body() {
        return text;
    }
}
