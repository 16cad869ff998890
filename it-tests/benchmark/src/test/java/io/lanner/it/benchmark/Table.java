package io.lanner.it.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A Markdown table under a heading. Without rows it comes to nothing. */
final class Table {
    private final String heading;
    private final List<String> columns;
    private final List<String> lines = new ArrayList<>();

    Table(String heading, List<String> columns) {
        this.heading = heading;
        this.columns = columns;
    }

    void add(List<String> cells) {
        lines.add(line(cells));
    }

    String markdown() {
        if (lines.isEmpty()) {
            return "";
        }
        String rule = "|---".repeat(columns.size()) + "|\n";
        return "## " + heading + "\n\n" + line(columns) + rule + String.join("", lines) + "\n";
    }

    private static String line(List<String> cells) {
        return cells.stream().map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
