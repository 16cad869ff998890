package io.lanner.wildfly;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Properties by patterns of Artemis's addresses, in which {@code *} is one word and {@code #} is any number. */
record AddressSettings(Map<String, Map<String, String>> byPattern) {
    /** The last one wins: a pattern without wildcards, then one without {@code #}, then the one with more words. */
    private static final Comparator<String> BY_PRECISION = Comparator.comparing(
                    (String pattern) -> !pattern.contains("#"))
            .thenComparing(pattern -> pattern.contains("#") || !pattern.contains("*"))
            .thenComparing(pattern -> words(pattern).size())
            .thenComparing(Comparator.naturalOrder());

    Map<String, String> of(String address) {
        Map<String, String> merged = new HashMap<>();
        byPattern.keySet().stream()
                .filter(pattern -> matches(words(pattern), words(address)))
                .sorted(BY_PRECISION)
                .forEach(pattern -> merged.putAll(byPattern.get(pattern)));
        return merged;
    }

    private static boolean matches(List<String> pattern, List<String> address) {
        if (pattern.isEmpty()) {
            return address.isEmpty();
        }
        String word = pattern.get(0);
        if (word.equals("#")) {
            return matches(rest(pattern), address) || (!address.isEmpty() && matches(pattern, rest(address)));
        }
        return !address.isEmpty()
                && (word.equals("*") || word.equals(address.get(0)))
                && matches(rest(pattern), rest(address));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\.", -1));
    }

    private static List<String> rest(List<String> words) {
        return words.subList(1, words.size());
    }
}
