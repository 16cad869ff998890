package io.lanner.spi.message;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names one message of an SRMP stream, and where the stream's receipts go. A receipt has it as a property, and so does a
 * message whose sender waits to hear when it has left its queue.
 */
public record StreamMark(String stream, long ordinal, Address receiptQueue) {
    private static final Pattern TEXT = Pattern.compile("(\\S+) (\\d{1,18}) (.+)");

    public static Optional<StreamMark> in(Map<String, @Nullable Object> properties) {
        return Optional.ofNullable(properties.get(MsmqProperties.STREAM)).map(value -> parse(value.toString()));
    }

    public void putIn(Map<String, @Nullable Object> properties) {
        properties.put(MsmqProperties.STREAM, stream + " " + ordinal + " " + receiptQueue);
    }

    private static StreamMark parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE.because(MsmqProperties.STREAM + " is malformed.");
        }
        return new StreamMark(
                parts.group(1), Long.parseLong(parts.group(2)), Address.of(FormatName.parse(parts.group(3))));
    }
}
