package io.lanner.spi;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.io.Serializable;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A destination of the local queue manager. Letter case is kept for display and ignored in comparisons. */
public record Address(Kind kind, String name) implements Serializable {
    /** Holds dead letters that were sent outside a transaction. */
    public static final Address DEAD_LETTERS = new Address(Kind.QUEUE, "SYSTEM$;DEADLETTER");

    /** Holds dead letters that were sent in a transaction. */
    public static final Address TRANSACTIONAL_DEAD_LETTERS = new Address(Kind.QUEUE, "SYSTEM$;DEADXACT");

    private static final int MAX_NAME_LENGTH = 124;
    private static final Pattern FORBIDDEN = Pattern.compile("[\\\\;+,\"\\p{Cntrl}]");
    private static final Pattern LOCAL_PATH = Pattern.compile(
            "(?:FormatName:)?(?:DIRECT=OS:)?\\.\\\\(?:private\\$\\\\|(?=SYSTEM\\$;))", Pattern.CASE_INSENSITIVE);

    /** What an address names. Stored messages hold the code. */
    public enum Kind {
        QUEUE('Q'),
        TEMPORARY_QUEUE('q'),
        TOPIC('T'),
        TEMPORARY_TOPIC('t');

        private final char code;

        Kind(char code) {
            this.code = code;
        }

        byte code() {
            return (byte) code;
        }

        static Kind of(byte code) {
            return Codes.find(values(), Kind::code, code);
        }
    }

    /** Parses a queue's short name, path or direct format name. */
    public static Address queue(String text) {
        String name = text.strip();
        Matcher path = LOCAL_PATH.matcher(name);
        if (path.lookingAt()) {
            name = name.substring(path.end());
        }
        Address address = new Address(Kind.QUEUE, name);
        if (!address.isSystem()) {
            checkName(text, name);
        }
        return address;
    }

    public static Address topic(String text) {
        String name = text.strip();
        checkName(text, name);
        return new Address(Kind.TOPIC, name);
    }

    /** Makes up a name that is not in use. */
    public static Address temporary(Kind kind) {
        return new Address(kind, "temporary-" + UUID.randomUUID());
    }

    public boolean isTopic() {
        return kind == Kind.TOPIC || kind == Kind.TEMPORARY_TOPIC;
    }

    public boolean isTemporary() {
        return kind == Kind.TEMPORARY_QUEUE || kind == Kind.TEMPORARY_TOPIC;
    }

    private static void checkName(String text, String name) {
        if (name.isEmpty()
                || name.length() > MAX_NAME_LENGTH
                || FORBIDDEN.matcher(name).find()) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME,
                    "'" + text + "' is not the name of a local destination. Write it as orders or .\\private$\\orders,"
                            + " with 1 to " + MAX_NAME_LENGTH + " characters and none of \\ ; + , \" in the name.");
        }
    }

    /** Tells whether this is a queue that the manager fills, and applications only read. */
    public boolean isSystem() {
        return equals(DEAD_LETTERS) || equals(TRANSACTIONAL_DEAD_LETTERS);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that && kind == that.kind && name.equalsIgnoreCase(that.name);
    }

    @Override
    public int hashCode() {
        int hash = kind.code();
        for (int i = 0; i < name.length(); ) {
            int codePoint = name.codePointAt(i);
            // Folds case as equalsIgnoreCase does.
            hash = 31 * hash + Character.toLowerCase(Character.toUpperCase(codePoint));
            i += Character.charCount(codePoint);
        }
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }
}
