package io.lanner.selector;

/**
 * A word of a selector.
 *
 * @param text a keyword in upper case, a symbol, a name, a string's content or a number's digits
 * @param position where it starts in the selector
 */
record Token(Type type, String text, int position) {
    enum Type {
        KEYWORD_OR_SYMBOL,
        IDENTIFIER,
        STRING,
        NUMBER,
        END
    }

    boolean is(String keywordOrSymbol) {
        return type == Type.KEYWORD_OR_SYMBOL && text.equals(keywordOrSymbol);
    }
}
