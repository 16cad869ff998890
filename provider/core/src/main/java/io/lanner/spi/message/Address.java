package io.lanner.spi.message;

import io.lanner.api.FormatName;
import io.lanner.api.Names;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A destination, by its shortest name. Letter case is kept for display and ignored in comparisons. Only the queue manager
 * can tell whether other spellings find one destination.
 */
public record Address(Kind kind, String name) implements Serializable {
    /** Holds dead letters that were sent outside a transaction. */
    public static final Address DEAD_LETTERS = new Address(Kind.QUEUE, "SYSTEM$;DEADLETTER");

    /** Holds dead letters that were sent in a transaction. */
    public static final Address TRANSACTIONAL_DEAD_LETTERS = new Address(Kind.QUEUE, "SYSTEM$;DEADXACT");

    /** Holds the copies that senders ask for. */
    public static final Address SOURCE_JOURNAL = new Address(Kind.QUEUE, "SYSTEM$;JOURNAL");

    /** Names that were parsed lately, since each send from a bean or over the network names its queue again. */
    private static final AtomicReferenceArray<@Nullable Address> RECENT = new AtomicReferenceArray<>(256);

    private static final int MAX_RECENT_LENGTH = 512;
    private static final int ASCII = 128;
    private static final int ASCII_LOWER_CASE = 0x20;
    private static final Pattern TEMPORARY_NAME = Pattern.compile("temporary-[-\\p{XDigit}]{36}");

    /** What an address names. Stored messages hold the code. */
    public enum Kind {
        QUEUE('Q'),
        TEMPORARY_QUEUE('q'),
        TOPIC('T'),
        TEMPORARY_TOPIC('t');

        private static final Kind[] ALL = values();

        private final char code;

        Kind(char code) {
            this.code = code;
        }

        byte code() {
            return (byte) code;
        }

        static Kind of(byte code) {
            return Codes.find(ALL, Kind::code, code);
        }
    }

    /** Parses any name that {@link FormatName} takes, or several with commas between. */
    public static Address queue(String text) {
        int slot = Math.floorMod(text.hashCode(), RECENT.length());
        Address recent = RECENT.get(slot);
        if (recent != null && recent.name.equals(text)) {
            return recent;
        }
        String shortest =
                FormatName.parseAll(text).stream().map(FormatName::toString).collect(Collectors.joining(","));
        Address parsed = new Address(Kind.QUEUE, shortest);
        if (text.length() <= MAX_RECENT_LENGTH) {
            RECENT.set(slot, parsed);
        }
        return parsed;
    }

    public static Address of(FormatName queue) {
        return new Address(Kind.QUEUE, queue.toString());
    }

    public static Address topic(String text) {
        return new Address(Kind.TOPIC, FormatName.checkName(text, text.strip()));
    }

    /** Returns the addresses that this is a list of, or itself. */
    public List<Address> elements() {
        return name.indexOf(',') < 0
                ? List.of(this)
                : Arrays.stream(name.split(",", -1))
                        .map(element -> new Address(kind, element))
                        .toList();
    }

    /** Makes up a name that is not in use. */
    public static Address temporary(Kind kind) {
        return new Address(kind, "temporary-" + UUID.randomUUID());
    }

    /** Tells whether this is a name that {@link #temporary} could have made. */
    public boolean isWellFormedTemporary() {
        return isTemporary() && TEMPORARY_NAME.matcher(name).matches();
    }

    public boolean isTopic() {
        return kind == Kind.TOPIC || kind == Kind.TEMPORARY_TOPIC;
    }

    public boolean isTemporary() {
        return kind == Kind.TEMPORARY_QUEUE || kind == Kind.TEMPORARY_TOPIC;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that
                && kind == that.kind
                && (name.equals(that.name) || Names.isSameSpelling(name, that.name));
    }

    @Override
    public int hashCode() {
        int hash = kind.code();
        for (int i = 0; i < name.length(); ) {
            int codePoint = name.codePointAt(i);
            // Folds case as equalsIgnoreCase does, or for ASCII more coarsely and much more quickly.
            int folded = codePoint < ASCII ? codePoint : Character.toLowerCase(Character.toUpperCase(codePoint));
            hash = 31 * hash + (folded | ASCII_LOWER_CASE);
            i += Character.charCount(codePoint);
        }
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }
}
