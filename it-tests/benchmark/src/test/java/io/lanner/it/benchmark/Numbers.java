package io.lanner.it.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.NumberFormat;
import java.util.Locale;

/** Writes numbers with no more digits than a benchmark can vouch for. */
final class Numbers {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Numbers() {}

    static String figure(double value) {
        if (!Double.isFinite(value)) {
            return "unknown";
        }
        return NumberFormat.getInstance(Locale.ENGLISH)
                .format(BigDecimal.valueOf(value).round(THREE_DIGITS));
    }

    /** Rounds down, so that a ratio just short of its target never reads as having reached it. */
    static String ratio(double value) {
        return BigDecimal.valueOf(value).setScale(2, RoundingMode.DOWN) + "×";
    }

    /** Writes the median, with the lowest and highest if there were several runs. */
    static String spread(Samples samples) {
        String median = figure(samples.median());
        if (samples.values().size() == 1) {
            return median;
        }
        return median + " (" + figure(samples.lowest()) + "–" + figure(samples.highest()) + ")";
    }
}
