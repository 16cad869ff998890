package io.lanner.api;

import java.util.List;
import java.util.UUID;

/** Parses the values that users write in settings. For Lanner's own packages, not for applications. */
public final class Values {
    private Values() {}

    public static long number(String setting, String text, long min, long max) {
        try {
            long value = Long.parseLong(text.strip());
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            // Refused below, in the same words as a number that is out of range.
        }
        throw invalid(setting, "a whole number from " + min + " to " + max, text);
    }

    /** Parses KB, or a word for no limit. */
    public static long quota(String setting, String text) {
        boolean unlimited =
                text.strip().equalsIgnoreCase("unlimited") || text.strip().equalsIgnoreCase("infinite");
        return unlimited
                ? QueueProperties.UNLIMITED
                : number(setting + ", in KB or 'unlimited',", text, 0, QueueProperties.UNLIMITED);
    }

    /** Returns the choice whose text this is, in any letter case. */
    public static <T> T choice(String setting, String text, List<T> choices) {
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> invalid(setting, "one of " + choices, text));
    }

    static UUID guid(String setting, String text) {
        try {
            return UUID.fromString(text.strip().replaceAll("^\\{|}$", ""));
        } catch (IllegalArgumentException e) {
            throw invalid(setting, "a GUID", text);
        }
    }

    private static MessageQueueException invalid(String setting, String expected, String text) {
        return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(setting + " must be " + expected + ", not '" + text + "'.");
    }
}
