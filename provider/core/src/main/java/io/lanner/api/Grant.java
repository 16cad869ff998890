package io.lanner.api;

import java.util.Arrays;
import java.util.List;

/**
 * A right on the destinations whose names fit a pattern.
 *
 * @param pattern a shortest name or a path in any letter case, in which {@code *} stands for any text
 */
public record Grant(Right right, String pattern) {
    public static final String EVERYWHERE = "*";

    private static final int MAX_LENGTH = 300;
    private static final String OWN_PRIVATE_PATH = "(?i)^\\.\\\\private\\$\\\\";

    /** To send and receive everywhere, but not to administer. */
    public static final List<Grant> DEFAULT =
            List.of(new Grant(Right.SEND, EVERYWHERE), new Grant(Right.RECEIVE, EVERYWHERE));

    /** Every right, everywhere. */
    public static final List<Grant> EVERYTHING = Arrays.stream(Right.values())
            .map(right -> new Grant(right, EVERYWHERE))
            .toList();

    public Grant {
        pattern = pattern.strip().replaceFirst(OWN_PRIVATE_PATH, "");
        if (pattern.isEmpty() || pattern.length() > MAX_LENGTH || pattern.contains(",")) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "'" + pattern + "' is no pattern. Write one name of up to " + MAX_LENGTH
                            + " characters, with * for any text, as in orders.*");
        }
    }

    /** Returns the patterns on which some grants give one right. */
    public static List<String> patterns(List<Grant> grants, Right right) {
        return grants.stream()
                .filter(grant -> grant.right() == right)
                .map(Grant::pattern)
                .toList();
    }
}
