package io.lanner.it.benchmark;

import java.util.List;

/** The ratios as an SVG bar chart, with a mark at each target. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int LABELS_END = 300;
    private static final int BARS_START = 310;
    private static final int BARS_WIDTH = 380;
    private static final int LINE_HEIGHT = 24;
    private static final String REACHED = "#2f7d5b";
    private static final String MISSED = "#c9812a";

    private static final String FRAME = """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" font-family="sans-serif" font-size="12">
            <rect width="%1$s" height="%2$s" fill="white"/>
            <text x="10" y="18" font-weight="bold">Lanner's rate as a multiple of the best peer's. A black mark is the target.</text>
            %3$s</svg>
            """;

    private static final String BAR = """
            <g transform="translate(0 %s)">
              <text x="%s" y="12" text-anchor="end">%s</text>
              <rect x="%s" width="%s" height="16" fill="%s"/>
              <rect x="%s" y="-2" width="2" height="20"/>
              <text x="%s" y="12">%s</text>
            </g>
            """;

    private Chart() {}

    static String svg(List<Comparison> comparisons) {
        double longest = comparisons.stream().mapToDouble(Chart::extent).max().orElse(1);
        StringBuilder bars = new StringBuilder();
        int top = LINE_HEIGHT + 10;
        for (Comparison comparison : comparisons) {
            bars.append(bar(comparison, top, BARS_WIDTH / longest));
            top += LINE_HEIGHT;
        }
        return FRAME.formatted(WIDTH, top, bars);
    }

    private static String bar(Comparison comparison, int top, double scale) {
        return BAR.formatted(
                top,
                LABELS_END,
                comparison.row().title(),
                BARS_START,
                Math.round(comparison.ratio() * scale),
                comparison.reachesTarget() ? REACHED : MISSED,
                BARS_START + Math.round(comparison.row().target() * scale) - 1,
                BARS_START + Math.round(extent(comparison) * scale) + 6,
                Numbers.ratio(comparison.ratio()));
    }

    private static double extent(Comparison comparison) {
        return Math.max(comparison.ratio(), comparison.row().target());
    }
}
