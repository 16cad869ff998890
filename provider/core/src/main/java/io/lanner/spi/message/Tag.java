package io.lanner.spi.message;

/** The byte that precedes each encoded value and gives its type. */
final class Tag {
    static final byte NULL = 0;
    static final byte BOOLEAN = 1;
    static final byte BYTE = 2;
    static final byte SHORT = 3;
    static final byte CHAR = 4;
    static final byte INT = 5;
    static final byte LONG = 6;
    static final byte FLOAT = 7;
    static final byte DOUBLE = 8;
    static final byte BYTES = 9;
    static final byte UTF8 = 10;

    /** A string with half of a surrogate pair, which UTF-8 cannot carry. */
    static final byte CHARS = 11;

    private Tag() {}
}
