package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** One line of the settings file, or one environment variable. It has no {@code toString}, as it may hold a password. */
final class Setting {
    final String name;
    final String value;

    /** Where it was written, as an error begins. */
    private final String origin;

    Setting(String origin, String name, String value) {
        this.origin = origin;
        this.name = name;
        this.value = value;
    }

    Setting withValue(String other) {
        return new Setting(origin, name, other);
    }

    MessageQueueException wrong(String why) {
        return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(origin + ": " + why);
    }
}
