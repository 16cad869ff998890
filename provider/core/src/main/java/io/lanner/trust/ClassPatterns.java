package io.lanner.trust;

import io.lanner.api.ErrorCode;
import java.io.ObjectInputFilter;
import java.util.Optional;

/** Reads {@code trustedClasses}, which is both a URL's parameter and a setting. */
public final class ClassPatterns {
    public static final String TRUSTED_CLASSES = "trustedClasses";

    private ClassPatterns() {}

    /**
     * Returns a filter that decides only about what the patterns name, or nothing if there are none.
     *
     * @param what names the text, as an error begins
     */
    public static Optional<ObjectInputFilter> parse(String what, String patterns) {
        String wrong = what + " is not in ObjectInputFilter syntax: ";
        if (patterns.contains(",")) {
            // The JDK would take the whole list for the name of one class.
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(wrong + "write ; between patterns, not a comma.");
        }
        try {
            String complete = MovedClasses.addCurrentNames(patterns.replaceAll("\\s", ""));
            return Optional.ofNullable(ObjectInputFilter.Config.createFilter(complete));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(wrong + e.getMessage());
        }
    }
}
