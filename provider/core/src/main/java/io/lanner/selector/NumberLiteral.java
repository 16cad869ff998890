package io.lanner.selector;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Java's numeric literals. An exact one is a {@code long}, which is the range that selectors promise. */
final class NumberLiteral {
    private static final String DIGITS = "[0-9][0-9_]*+";
    private static final String HEX_DIGITS = "[0-9a-f][0-9a-f_]*+";
    private static final String EXPONENT = "[+-]?" + DIGITS;
    private static final String HEX_APPROXIMATE =
            "0x(?:" + HEX_DIGITS + ")?\\.?(?:" + HEX_DIGITS + ")?p" + EXPONENT + "[fd]?";
    private static final String EXACT = "(?:0x" + HEX_DIGITS + "|0b[01][01_]*+|" + DIGITS + "(?![.fd]|e[+-]?[0-9]))l?";
    private static final String APPROXIMATE = "(?:" + DIGITS + ")?\\.?(?:" + DIGITS + ")?(?:e" + EXPONENT + ")?[fd]?";

    static final Pattern SHAPE =
            Pattern.compile(HEX_APPROXIMATE + "|(?<exact>" + EXACT + ")|" + APPROXIMATE, Pattern.CASE_INSENSITIVE);

    private static final Pattern STRAY_UNDERSCORE = Pattern.compile("_(?:$|[.lp])|^[0-9_.]*_[efd]");
    private static final Pattern NOT_ZERO = Pattern.compile("^(?:0x[0.]*[1-9a-f]|[0.]*[1-9])");

    private NumberLiteral() {}

    /** Takes a text that has the {@link #SHAPE}, and throws {@code NumberFormatException} if it is no number after all. */
    static Number parse(String literal, boolean negative) {
        String lower = literal.toLowerCase(Locale.ROOT);
        Matcher shape = SHAPE.matcher(lower);
        if (!shape.matches() || STRAY_UNDERSCORE.matcher(lower).find()) {
            throw new NumberFormatException(literal);
        }
        String digits = lower.replace("_", "");
        String sign = negative ? "-" : "";
        return shape.group("exact") != null ? exact(digits.replace("l", ""), sign) : approximate(digits, sign);
    }

    private static Number exact(String digits, String sign) {
        if (!digits.startsWith("0") || digits.length() == 1) {
            return Long.parseLong(sign + digits);
        }
        long bits = switch (digits.charAt(1)) {
            case 'x' -> Long.parseUnsignedLong(digits.substring(2), 16);
            case 'b' -> Long.parseUnsignedLong(digits.substring(2), 2);
            default -> Long.parseUnsignedLong(digits, 8);
        };
        return sign.isEmpty() ? bits : -bits;
    }

    private static Number approximate(String digits, String sign) {
        Number number;
        if (digits.endsWith("f")) {
            number = Float.parseFloat(sign + digits);
        } else {
            number = Double.parseDouble(sign + digits);
        }
        double value = number.doubleValue();
        if (Double.isInfinite(value) || (value == 0 && NOT_ZERO.matcher(digits).find())) {
            throw new NumberFormatException(digits);
        }
        return number;
    }
}
