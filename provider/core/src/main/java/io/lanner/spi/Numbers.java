package io.lanner.spi;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** Parses the numbers that users write in settings. */
public final class Numbers {
    private Numbers() {}

    public static long parse(String setting, String text, long min, long max) {
        try {
            long value = Long.parseLong(text.strip());
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            // Refused below, in the same words as a number that is out of range.
        }
        throw new MessageQueueException(
                ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE,
                setting + " must be a whole number from " + min + " to " + max + ", not '" + text + "'.");
    }
}
