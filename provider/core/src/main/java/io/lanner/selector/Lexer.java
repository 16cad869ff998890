package io.lanner.selector;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;

/** Cuts a selector into tokens. */
final class Lexer {
    private static final Set<String> KEYWORDS =
            Set.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");

    /** Longest first. */
    private static final List<String> SYMBOLS =
            List.of("<>", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "(", ")", ",");

    private static final String WHITESPACE = " \t\f\r\n";

    private final String text;
    private int position;

    Lexer(String text) {
        this.text = text;
    }

    Token next() {
        while (WHITESPACE.indexOf(charAt(position)) >= 0) {
            position++;
        }
        int start = position;
        if (start == text.length()) {
            return new Token(Token.Type.END, "", start);
        }
        int first = text.codePointAt(start);
        if (first == '\'') {
            return new Token(Token.Type.STRING, string(), start);
        }
        if (isDigit(first) || (first == '.' && isDigit(charAt(start + 1)))) {
            return new Token(Token.Type.NUMBER, number(), start);
        }
        return Character.isJavaIdentifierStart(first) ? word() : symbol();
    }

    private String string() {
        int start = position;
        StringBuilder content = new StringBuilder();
        while (true) {
            int quote = text.indexOf('\'', position + 1);
            if (quote < 0) {
                throw SelectorException.at(text, start, "the string has no closing quote");
            }
            content.append(text, position + 1, quote);
            position = quote + 1;
            if (charAt(position) != '\'') {
                return content.toString();
            }
            content.append('\'');
        }
    }

    private String number() {
        Matcher number = NumberLiteral.SHAPE.matcher(text).region(position, text.length());
        if (!number.lookingAt()) {
            throw SelectorException.at(text, position, "this is not a number");
        }
        position = number.end();
        return number.group();
    }

    private Token word() {
        int start = position;
        while (position < text.length() && Character.isJavaIdentifierPart(text.codePointAt(position))) {
            position += Character.charCount(text.codePointAt(position));
        }
        String word = text.substring(start, position);
        // Only ASCII letters spell a keyword: in upper case, a dotless i would become one.
        String upper = word.chars().allMatch(c -> c < 0x80) ? word.toUpperCase(Locale.ROOT) : word;
        return KEYWORDS.contains(upper)
                ? new Token(Token.Type.KEYWORD_OR_SYMBOL, upper, start)
                : new Token(Token.Type.IDENTIFIER, word, start);
    }

    private Token symbol() {
        int start = position;
        for (String symbol : SYMBOLS) {
            if (text.startsWith(symbol, start)) {
                position += symbol.length();
                return new Token(Token.Type.KEYWORD_OR_SYMBOL, symbol, start);
            }
        }
        String hint = switch (charAt(start)) {
            case '"' -> "; strings take single quotes";
            case '!' -> "; write <> or NOT";
            default -> "";
        };
        throw SelectorException.at(text, start, "this character is not allowed" + hint);
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : 0;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
