package io.lanner.jms.message;

import io.lanner.it.fuzz.Target;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.NullMarked;

/** Reads an object message's body, with only the classes that are trusted by default. */
@NullMarked
public final class ObjectTarget implements Target {
    private final TrustedClasses trusted = TrustedClasses.DEFAULT;

    @Override
    public List<byte[]> seeds() throws JMSException {
        return List.of(
                serialize(new HashMap<>(Map.of("price", BigDecimal.TEN, "day", LocalDate.EPOCH))),
                serialize(new ArrayList<>(List.of(1, "two", new UUID(3, 4), List.of(5L)))),
                serialize(new TreeSet<>(Set.of("a", "b"))),
                serialize(new long[][] {{1}, {2, 3}}));
    }

    @Override
    public boolean accepts(byte[] input) throws JMSException {
        try {
            new LannerObjectMessage(input, trusted).getObject();
            return true;
        } catch (MessageFormatException refusal) {
            return false;
        }
    }

    private byte[] serialize(Serializable object) throws JMSException {
        LannerObjectMessage message = new LannerObjectMessage(new byte[0], trusted);
        message.setObject(object);
        return message.encodeBody();
    }
}
