package io.lanner.srmp.format;

import io.lanner.api.ErrorCode;
import io.lanner.api.Values;
import io.lanner.spi.message.MsmqProperties;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of a message that Lanner passes between SRMP and a property of its own without acting on them. */
enum Details {
    CONNECTOR_TYPE(MsmqProperties.CONNECTOR_TYPE, Form.GUID, "ConnectorType"),
    APP(MsmqProperties.APP_SPECIFIC, Form.NUMBER, "App"),
    HASH_ALGORITHM(MsmqProperties.HASH_ALGORITHM, Form.NUMBER, "HashAlgorithm"),
    CONNECTOR_ID(MsmqProperties.CONNECTOR_ID, Form.GUID, "Eod", "ConnectorId"),
    PROVIDER_TYPE(MsmqProperties.PROVIDER_TYPE, Form.NUMBER, "Provider", "Type"),
    PROVIDER_NAME(MsmqProperties.PROVIDER_NAME, Form.TEXT, "Provider", "Name"),
    SOURCE_MACHINE(MsmqProperties.SOURCE_MACHINE, Form.TEXT, "SourceQmGuid"),
    DESTINATION_MQF(MsmqProperties.DESTINATION_MQF, Form.TEXT, "DestinationMqf"),
    ADMIN_MQF(MsmqProperties.ADMIN_MQF, Form.TEXT, "AdminMqf"),
    RESPONSE_MQF(MsmqProperties.RESPONSE_MQF, Form.TEXT, "ResponseMqf");

    static final long MAX_NUMBER = 0xFFFF_FFFFL;

    private enum Form {
        NUMBER,
        GUID,
        TEXT
    }

    private final String property;
    private final Form form;

    /** Its element within {@code <Msmq>}, and the one within that if it has two. */
    private final String outer;

    private final String inner;

    Details(String property, Form form, String element) {
        this(property, form, "", element);
    }

    Details(String property, Form form, String outer, String inner) {
        this.property = property;
        this.form = form;
        this.outer = outer;
        this.inner = inner;
    }

    static void read(Element msmq, Map<String, @Nullable Object> properties) {
        for (Details detail : values()) {
            (detail.outer.isEmpty() ? msmq.find(detail.inner) : msmq.find(detail.outer, detail.inner))
                    .map(element -> detail.form == Form.NUMBER ? (Object) element.number(MAX_NUMBER) : element.text())
                    .filter(value -> !value.equals(0L))
                    .ifPresent(value -> properties.put(detail.property, value));
        }
    }

    /** A property cannot hold bytes, so it holds them in Base64. */
    static Optional<byte[]> extension(Map<String, @Nullable Object> properties) {
        try {
            return Optional.ofNullable(properties.get(MsmqProperties.EXTENSION))
                    .map(text -> Base64.getDecoder().decode(text.toString()));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE.because(MsmqProperties.EXTENSION + " must be in Base64.");
        }
    }

    static void putExtension(byte[] extension, Map<String, @Nullable Object> properties) {
        properties.put(MsmqProperties.EXTENSION, Base64.getEncoder().encodeToString(extension));
    }

    boolean isIn(Map<String, @Nullable Object> properties) {
        return properties.get(property) != null;
    }

    /** A number is written even if it is not set, as Windows does. */
    void write(Map<String, @Nullable Object> properties, Tags out) {
        Object value = properties.get(property);
        if (form == Form.NUMBER) {
            out.text(inner, MsmqProperties.number(properties, property, MAX_NUMBER));
        } else if (value != null) {
            out.text(inner, form == Form.GUID ? Values.guid(property, value.toString()) : value, property);
        }
    }
}
