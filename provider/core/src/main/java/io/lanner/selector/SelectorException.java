package io.lanner.selector;

/** A text that is not a valid selector. The message says where and why. */
public final class SelectorException extends IllegalArgumentException {
    private static final int EXCERPT_LENGTH = 30;

    SelectorException(String message) {
        super(message);
    }

    static SelectorException at(String text, int position, String problem) {
        String where = position >= text.length()
                ? "at its end"
                : "at character " + (position + 1) + ", before «"
                        + text.substring(position, Math.min(text.length(), position + EXCERPT_LENGTH)) + "»";
        return new SelectorException("The selector is wrong " + where + ": " + problem + ".");
    }
}
