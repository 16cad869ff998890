package io.lanner.selector;

import org.jspecify.annotations.Nullable;

/** A parsed selector. Immutable and thread-safe. */
public final class Selector {
    /** The longest text, which bounds the time that parsing takes. */
    public static final int MAX_LENGTH = 1_000_000;

    /** The most parentheses, signs and NOTs around one term, which bounds the stack that evaluating takes. */
    public static final int MAX_NESTING = 100;

    private static final Selector ALL = new Selector("", fields -> true);

    /** A message's headers and properties. */
    public interface Fields {
        /** Returns a boxed primitive or a string, or null if there is no such field. */
        @Nullable
        Object get(String name);
    }

    private final String text;
    private final Expression condition;

    private Selector(String text, Expression condition) {
        this.text = text;
        this.condition = condition;
    }

    /**
     * Parses a selector. A null or blank one selects everything.
     *
     * @throws SelectorException if the text is not a selector
     */
    public static Selector parse(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return ALL;
        }
        if (text.length() > MAX_LENGTH) {
            throw new SelectorException(
                    "The selector has " + text.length() + " characters, and the limit is " + MAX_LENGTH + ".");
        }
        return new Selector(text, new Parser(text).parse());
    }

    /** Returns the text, which is empty if this selects everything. */
    public String text() {
        return text;
    }

    public boolean selectsAll() {
        return text.isEmpty();
    }

    public boolean matches(Fields fields) {
        return condition.evaluate(fields) instanceof Boolean result && result;
    }
}
