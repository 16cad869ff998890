package io.lanner.api;

import java.text.Normalizer;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says when two names are one, and which characters cannot be seen in them. For Lanner's own packages, not for
 * applications.
 *
 * <p>Two names are one if they are a canonical caseless match, as the Unicode Standard defines that, once full-width and
 * half-width forms are taken for the usual ones, and joiners and variation selectors are left out.
 */
public final class Names {
    /** An order in which names that are one are equal. */
    public static final Comparator<String> ORDER = Names::compare;

    /**
     * An order in which names are equal only if they are {@linkplain #isSameSpelling spelt the same}. Stored names are
     * kept in it, since a store of format 1 can hold several spellings of one name.
     */
    public static final Comparator<String> SPELLING_ORDER = String.CASE_INSENSITIVE_ORDER.thenComparing(ORDER);

    /**
     * Controls, blanks other than the space, what Unicode says to draw as nothing, and the remains of text that was
     * decoded wrongly.
     */
    private static final String INVISIBLE_CHARACTER = "[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}"
            + "\\x{17B5}\\x{180B}-\\x{180F}\\x{2065}\\x{2800}\\x{3164}\\x{FE00}-\\x{FE0F}\\x{FFA0}\\x{FFF0}-\\x{FFFF}"
            + "\\x{E0000}-\\x{E0FFF}&&[^ ]]";

    /**
     * Joiners and variation selectors, where they choose how the character before them is drawn. Persian, Indic, Mongolian
     * and Japanese words need them, and so do emoji.
     */
    private static final String SHAPING_CHARACTER = "(?<=\\P{ASCII})[\\x{200C}\\x{200D}\\x{180B}-\\x{180F}"
            + "\\x{FE00}-\\x{FE0F}\\x{E0100}-\\x{E01EF}]|\\x{FE0F}(?=\\x{20E3})";

    private static final char WIDE_SPACE = '\u3000';
    private static final Pattern SHAPING = Pattern.compile(SHAPING_CHARACTER);
    private static final Pattern BLANK = Pattern.compile(" |" + INVISIBLE_CHARACTER);

    /** An invisible character that is no part of ordinary spelling. */
    private static final Pattern INVISIBLE =
            Pattern.compile("(?!" + SHAPING_CHARACTER + "|(?<=.)" + WIDE_SPACE + ".)" + INVISIBLE_CHARACTER);

    /** East Asian keyboards type these. Left out are those that would get a meaning in a path or a pattern. */
    private static final Pattern OTHER_WIDTH = Pattern.compile("[\\x{FF01}-\\x{FFEE}&&[^\\x{FF0A}\\x{FF1B}\\x{FF3C}]]");

    private static final Pattern NOT_PRINTABLE_ASCII = Pattern.compile("[^ -~]");
    private static final Pattern QUOTED =
            Pattern.compile("(?s)([\"'`]).*\\1|[\\p{Pi}\\p{Pf}\\x{201A}\\x{201E}].*[\\p{Pi}\\p{Pf}]");
    private static final int ASCII = 128;
    private static final int DOTLESS_I = 0x131;

    private Names() {}

    /** Returns the text that all spellings of a name have in common. */
    public static String fold(String name) {
        if (isAscii(name)) {
            return name.toLowerCase(Locale.ROOT);
        }
        String usualWidth = OTHER_WIDTH
                .matcher(appearance(name))
                .replaceAll(
                        found -> Matcher.quoteReplacement(Normalizer.normalize(found.group(), Normalizer.Form.NFKD)));
        StringBuilder folded = new StringBuilder();
        Normalizer.normalize(usualWidth, Normalizer.Form.NFD).codePoints().forEach(each -> folded.append(fold(each)));
        return Normalizer.normalize(folded, Normalizer.Form.NFC);
    }

    /** Returns the text that names have in common if a reader cannot well tell them apart. Letter case counts in it. */
    public static String appearance(String name) {
        return Normalizer.normalize(SHAPING.matcher(name).replaceAll("").replace(WIDE_SPACE, ' '), Normalizer.Form.NFC);
    }

    /**
     * The JDK has no case folding, but its case mappings join the same letters, if each is mapped without its neighbours.
     * The exception is the dotless i, whose capital is also that of i.
     */
    private static String fold(int codePoint) {
        String text = Character.toString(codePoint);
        return codePoint == DOTLESS_I
                ? text
                : text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    public static boolean isSame(String one, String other) {
        return compare(one, other) == 0;
    }

    /** Tells whether two names are one, and have the same letters in the same places, in whatever case. */
    public static boolean isSameSpelling(String one, String other) {
        return one.equalsIgnoreCase(other) && isSame(one, other);
    }

    /** Says why a text, which may well be a stored name, is not taken for a new one. */
    public static Optional<String> flawOf(String name) {
        // In 'a' and 'b', the last quote does not close the first.
        if (isQuoted(name) && name.indexOf(name.charAt(name.length() - 1), 1) == name.length() - 1) {
            return Optional.of("The quotes in " + show(name) + " would be part of the name. Leave them out.");
        }
        return INVISIBLE
                .matcher(name)
                .results()
                .findFirst()
                .map(found -> "'" + show(name) + "' has the invisible character "
                        + describe(found.group().codePointAt(0)) + ". Type the name again without it.");
    }

    public static boolean isQuoted(String text) {
        return QUOTED.matcher(text).matches();
    }

    /** Removes blanks and invisible characters from both ends of a text. */
    public static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (start < end && isBlank(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    /** Returns a text with its invisible characters written as their numbers. */
    public static String show(String text) {
        return INVISIBLE.matcher(text).replaceAll(Names::number);
    }

    /** Returns a name in a form that tells it from any other spelling. */
    public static String spell(String name) {
        return NOT_PRINTABLE_ASCII.matcher(name).replaceAll(Names::number);
    }

    private static boolean isBlank(int codePoint) {
        return BLANK.matcher(Character.toString(codePoint)).matches();
    }

    private static String number(MatchResult character) {
        return "<U+%04X>".formatted(character.group().codePointAt(0));
    }

    private static String describe(int codePoint) {
        String name = Character.getName(codePoint);
        return "U+%04X".formatted(codePoint) + (name == null ? "" : " (" + name.toLowerCase(Locale.ROOT) + ")");
    }

    private static int compare(String one, String other) {
        return isAscii(one) && isAscii(other)
                ? one.compareToIgnoreCase(other)
                : fold(one).compareTo(fold(other));
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= ASCII) {
                return false;
            }
        }
        return true;
    }
}
