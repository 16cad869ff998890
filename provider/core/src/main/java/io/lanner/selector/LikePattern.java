package io.lanner.selector;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pattern of a LIKE. Matching takes at most the pattern's length times the value's, however many wildcards it has. */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    /** Code points and wildcards. */
    private final int[] elements;

    LikePattern(String pattern, @Nullable String escape) {
        if (escape != null && escape.codePointCount(0, escape.length()) != 1) {
            throw new IllegalArgumentException("ESCAPE takes exactly one character");
        }
        IntStream.Builder parsed = IntStream.builder();
        boolean escaped = false;
        for (int c : pattern.codePoints().toArray()) {
            if (escaped) {
                parsed.add(c);
                escaped = false;
            } else if (escape != null && c == escape.codePointAt(0)) {
                escaped = true;
            } else {
                parsed.add(element(c));
            }
        }
        if (escaped) {
            throw new IllegalArgumentException("the pattern ends in its escape character");
        }
        elements = parsed.build().toArray();
    }

    /** On a mismatch only the last run grows: whatever a longer earlier run could match, this one can too. */
    boolean matches(String value) {
        int element = 0;
        int index = 0;
        int afterRun = -1;
        int runEnd = 0;
        while (index < value.length()) {
            int c = value.codePointAt(index);
            boolean more = element < elements.length;
            if (more && elements[element] == ANY_RUN) {
                afterRun = ++element;
                runEnd = index;
            } else if (more && (elements[element] == ANY_ONE || elements[element] == c)) {
                element++;
                index += Character.charCount(c);
            } else if (afterRun >= 0) {
                runEnd += Character.charCount(value.codePointAt(runEnd));
                index = runEnd;
                element = afterRun;
            } else {
                return false;
            }
        }
        while (element < elements.length && elements[element] == ANY_RUN) {
            element++;
        }
        return element == elements.length;
    }

    private static int element(int c) {
        return switch (c) {
            case '_' -> ANY_ONE;
            case '%' -> ANY_RUN;
            default -> c;
        };
    }
}
