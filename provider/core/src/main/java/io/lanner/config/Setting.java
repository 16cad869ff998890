package io.lanner.config;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/**
 * One line of the settings file, one environment variable, or one entry of a map.
 *
 * @param origin where it was written, as an error begins
 */
public record Setting(String origin, String name, String value) {
    Setting withValue(String other) {
        return new Setting(origin, name, other);
    }

    public MessageQueueException wrong(String why) {
        return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(origin + ": " + why);
    }

    /** Leaves out the value, which may be a password. */
    @Override
    public String toString() {
        return origin;
    }
}
