package io.lanner.selector;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The pattern of a LIKE. The parts between its percent signs are found one after another, each as early as it can be: whatever
 * could follow a later place can follow that one too.
 */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;
    private static final int NOT_FOUND = -1;

    /** A part up to this length is simply tried at each place, which needs no table. */
    private static final int SHORT_PART = 8;

    /** Characters share a row of the bit-parallel search's table by their low bits, which keeps that as small as the part. */
    private static final int CHARACTER_CLASSES = 64;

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

    boolean matches(String value, StepBudget budget) {
        int to = endOfPart(0, budget);
        int index = matchAt(0, to, value, 0, budget);
        if (index == NOT_FOUND || to == elements.length) {
            return index == value.length();
        }
        while (index != NOT_FOUND) {
            int from = to + 1;
            to = endOfPart(from, budget);
            if (to == elements.length) {
                return matchBefore(from, to, value, value.length(), budget) >= index;
            }
            index = find(from, to, value, index, budget);
        }
        return false;
    }

    private int endOfPart(int from, StepBudget budget) {
        int to = from;
        for (budget.charge(Expression.OPERATOR_STEPS); to < elements.length && elements[to] != ANY_RUN; to++) {
            budget.charge(1);
        }
        return to;
    }

    /** Returns where a part ends if it begins at an index. */
    private int matchAt(int from, int to, String value, int start, StepBudget budget) {
        int index = start;
        for (int element = from; element < to; element++) {
            budget.charge(1);
            if (index == value.length() || !accepts(element, value.codePointAt(index))) {
                return NOT_FOUND;
            }
            index += Character.charCount(value.codePointAt(index));
        }
        return index;
    }

    /** Returns where a part begins if it ends at an index. */
    private int matchBefore(int from, int to, String value, int end, StepBudget budget) {
        int index = end;
        for (int element = to - 1; element >= from; element--) {
            budget.charge(1);
            if (index == 0 || !accepts(element, value.codePointBefore(index))) {
                return NOT_FOUND;
            }
            index -= Character.charCount(value.codePointBefore(index));
        }
        return index;
    }

    /** Returns where a part's first occurrence from an index on ends. */
    private int find(int from, int to, String value, int start, StepBudget budget) {
        if (to - from > value.length() - start) {
            return NOT_FOUND;
        }
        if (to - from <= SHORT_PART) {
            return findShort(from, to, value, start, budget);
        }
        budget.charge(2 * (to - from));
        return Arrays.stream(elements, from, to).anyMatch(element -> element == ANY_ONE)
                ? findWithWildcards(from, to, value, start, budget)
                : findLiteral(from, to, value, start, budget);
    }

    private int findShort(int from, int to, String value, int start, StepBudget budget) {
        for (int index = start; ; index += Character.charCount(value.codePointAt(index))) {
            int end = matchAt(from, to, value, index, budget);
            if (end != NOT_FOUND || index == value.length()) {
                return end;
            }
        }
    }

    /** This is Knuth, Morris and Pratt's search, which takes the sum of the two lengths. */
    private int findLiteral(int from, int to, String value, int start, StepBudget budget) {
        int[] borders = new int[to - from];
        for (int i = 1; i < borders.length; i++) {
            borders[i] = extend(from, borders, borders[i - 1], elements[from + i]);
        }
        int matched = 0;
        for (int index = start; index < value.length(); ) {
            budget.charge(2);
            int c = value.codePointAt(index);
            index += Character.charCount(c);
            matched = extend(from, borders, matched, c);
            if (matched == borders.length) {
                return index;
            }
        }
        return NOT_FOUND;
    }

    /** Returns how much of a part has matched after one more character. */
    private int extend(int from, int[] borders, int matchedBefore, int c) {
        int matched = matchedBefore;
        while (matched > 0 && elements[from + matched] != c) {
            matched = borders[matched - 1];
        }
        return elements[from + matched] == c ? matched + 1 : 0;
    }

    /** This is the Shift-And search, which follows 64 elements in one step. It sees only classes, so what it finds is checked. */
    private int findWithWildcards(int from, int to, String value, int start, StepBudget budget) {
        int last = to - from - 1;
        int words = last / Long.SIZE + 1;
        budget.charge(CHARACTER_CLASSES * words);
        long[] anyOne = new long[words];
        long[] byClass = new long[CHARACTER_CLASSES * words];
        for (int i = 0; i <= last; i++) {
            int element = elements[from + i];
            if (element == ANY_ONE) {
                anyOne[i / Long.SIZE] |= 1L << i;
            } else {
                byClass[element % CHARACTER_CLASSES * words + i / Long.SIZE] |= 1L << i;
            }
        }
        long[] matched = new long[words];
        for (int index = start; index < value.length(); ) {
            budget.charge(1 + words);
            int c = value.codePointAt(index);
            index += Character.charCount(c);
            int row = c % CHARACTER_CLASSES * words;
            long carry = 1;
            for (int word = 0; word < words; word++) {
                long before = matched[word];
                matched[word] = ((before << 1) | carry) & (byClass[row + word] | anyOne[word]);
                carry = before >>> (Long.SIZE - 1);
            }
            if ((matched[words - 1] & (1L << last)) != 0 && matchBefore(from, to, value, index, budget) != NOT_FOUND) {
                return index;
            }
        }
        return NOT_FOUND;
    }

    private boolean accepts(int element, int c) {
        return elements[element] == c || elements[element] == ANY_ONE;
    }

    private static int element(int c) {
        return switch (c) {
            case '_' -> ANY_ONE;
            case '%' -> ANY_RUN;
            default -> c;
        };
    }
}
