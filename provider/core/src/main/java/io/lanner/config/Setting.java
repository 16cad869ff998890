package io.lanner.config;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** One line of the settings file, one environment variable, or one entry of a map. It has no {@code toString}, as it may hold a password. */
public final class Setting {
    private final String name;
    private final String value;

    /** Where it was written, as an error begins. */
    private final String origin;

    Setting(String origin, String name, String value) {
        this.origin = origin;
        this.name = name;
        this.value = value;
    }

    String name() {
        return name;
    }

    public String value() {
        return value;
    }

    Setting withValue(String other) {
        return new Setting(origin, name, other);
    }

    public MessageQueueException wrong(String why) {
        return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(origin + ": " + why);
    }
}
