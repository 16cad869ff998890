package io.lanner.spi.message;

/** What a message's body holds. Stored messages hold the code. */
public enum BodyType {
    NONE('N'),
    TEXT('T'),
    BYTES('B'),
    MAP('M'),
    STREAM('S'),
    OBJECT('O');

    private static final BodyType[] ALL = values();

    private final char code;

    BodyType(char code) {
        this.code = code;
    }

    byte code() {
        return (byte) code;
    }

    static BodyType of(byte code) {
        return Codes.find(ALL, BodyType::code, code);
    }
}
