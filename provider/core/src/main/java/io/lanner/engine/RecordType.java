package io.lanner.engine;

/**
 * What a record holds, as its first byte says. Whatever reads a whole log switches on this with no default, so that a
 * new type does not compile until a start and an export both know what to do with it.
 */
enum RecordType {
    MANAGER('I'),
    ID_LIMIT('L'),
    QUEUE('Q'),
    TOPIC('T'),
    SUBSCRIPTION('S'),
    MESSAGE('M'),
    PLACEMENT('P'),
    BODY('B'),
    BRANCH('X'),
    DECISION('H'),
    PURGE('U'),
    DELETED_QUEUE('D'),
    USER('A'),
    RECEIPT('R'),
    OUTGOING('O'),
    FLIGHT('F'),
    ANSWER('W'),
    MACHINE('N'),
    LISTING('E'),
    SEEN('V'),
    STREAM('Y');

    private static final RecordType[] ALL = values();

    final byte code;

    RecordType(char code) {
        this.code = (byte) code;
    }

    static RecordType of(byte code) {
        for (RecordType type : ALL) {
            if (type.code == code) {
                return type;
            }
        }
        throw new IllegalArgumentException("There is no record of the type " + code);
    }
}
