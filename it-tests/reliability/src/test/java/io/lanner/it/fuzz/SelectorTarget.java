package io.lanner.it.fuzz;

import io.lanner.selector.Selector;
import io.lanner.selector.SelectorException;
import java.util.List;
import java.util.Map;

/** Parses a selector, and evaluates it on fields of every type. */
final class SelectorTarget implements Target {
    private static final Map<String, Object> FIELDS = Map.ofEntries(
            Map.entry("z", true),
            Map.entry("b", (byte) -1),
            Map.entry("h", (short) 0),
            Map.entry("i", Integer.MIN_VALUE),
            Map.entry("l", Long.MIN_VALUE),
            Map.entry("f", Float.NaN),
            Map.entry("d", 0.5),
            Map.entry("s", "a_falcon%\uD83E\uDD85\uD83E"));
    private static final List<String> WORDS = List.of(
            ("z|b|i|l|f|d|s|e|p|x|0|1|9|.|_|%|'|,|(|)|+|-|*|/|=|<|>| | NOT | AND | OR | BETWEEN | LIKE | ESCAPE | IN "
                            + "| IS | NULL | TRUE ")
                    .split("\\|"));

    @Override
    public List<byte[]> seeds() {
        return Texts.inputs(
                "z AND NOT (i + 1 > l / -1 OR d * 2.5e3f <= -b)",
                "s LIKE 'a!_%n_' ESCAPE '!' OR s NOT IN ('it''s', '')",
                "h NOT BETWEEN 0x1F AND 0b1_0L AND missing IS NOT NULL",
                "f <> 0x1.8p1 OR 017 = .5 OR z = FALSE");
    }

    @Override
    public boolean accepts(byte[] input) {
        Selector selector;
        try {
            selector = Selector.parse(Texts.of(input, WORDS));
        } catch (SelectorException refusal) {
            return false;
        }
        selector.matches(FIELDS::get);
        selector.matches(name -> null);
        return true;
    }
}
