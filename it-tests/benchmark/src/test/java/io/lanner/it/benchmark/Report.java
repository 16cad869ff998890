package io.lanner.it.benchmark;

import io.lanner.it.benchmark.load.Figure;
import io.lanner.it.benchmark.load.Latency;
import io.lanner.it.benchmark.provider.Contender;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as Markdown. */
record Report(Results results, Table conditions) {
    String markdown() {
        Stream<Table> tables = Stream.of(
                targets(),
                failures(),
                beside(),
                figures(
                        "Latency at " + Numbers.figure(Latency.PER_SECOND) + " messages a second",
                        Figure.P50,
                        Figure.P99,
                        Figure.P999,
                        Figure.MAX,
                        Figure.RECLAIMED),
                figures("Failover", Figure.FAILOVER),
                figures("Start", Figure.START),
                figures("Idle", Figure.IDLE_THREADS, Figure.IDLE_PROCESS),
                figures(
                        "Every configuration, with the costs of one message or round trip",
                        Figure.RATE,
                        Figure.ALLOCATED,
                        Figure.WRITTEN,
                        Figure.CPU),
                conditions);
        return tables.map(Table::markdown).collect(Collectors.joining());
    }

    private Table targets() {
        Table table = new Table(
                "Rates a second: median (lowest–highest)",
                List.of("Workload", "Lanner", "Best peer", "Which", "Ratio", "Target", "Reached"));
        for (Row row : results.rows().stream().filter(Row::hasTarget).toList()) {
            Optional<Contender> peer = results.bestPeer(row);
            Optional<Comparison> comparison = results.comparison(row);
            table.add(List.of(
                    row.title(),
                    cell(row, Contender.LANNER, Figure.RATE),
                    peer.map(best -> cell(row, best, Figure.RATE)).orElse(""),
                    peer.map(Contender::id).orElse(""),
                    comparison.map(both -> Numbers.ratio(both.ratio())).orElse(""),
                    row.target() + "×",
                    comparison.map(both -> both.reachesTarget() ? "yes" : "no").orElse("")));
        }
        return table;
    }

    private Table failures() {
        Table table = new Table("Failed runs", List.of("Workload", "Provider", "Round", "Reason"));
        for (Results.Entry run : results.failures()) {
            table.add(List.of(
                    run.row().title(),
                    run.contender().id(),
                    Integer.toString(run.round()),
                    run.outcome().failure()));
        }
        return table;
    }

    private Table beside() {
        Table table = new Table(
                "Lanner beside the disk, Ratis, and a tenth of the size",
                List.of("Workload", "A second", "Beside", "A second", "Ratio"));
        for (Rows.Pair pair : Rows.BESIDE) {
            Optional<Samples> own = results.rates(pair.row(), Contender.LANNER);
            Optional<Samples> reference = results.rates(pair.reference(), Contender.LANNER);
            if (own.isPresent() && reference.isPresent()) {
                table.add(List.of(
                        pair.row().title(),
                        cell(pair.row(), Contender.LANNER, Figure.RATE),
                        pair.reference().title(),
                        cell(pair.reference(), Contender.LANNER, Figure.RATE),
                        Numbers.ratio(own.get().median() / reference.get().median())));
            }
        }
        return table;
    }

    /** Has a line for each row and provider that measured the first of the figures. */
    private Table figures(String heading, Figure... figures) {
        List<String> columns = new ArrayList<>(List.of("Workload", "Provider", "Runs"));
        Stream.of(figures).map(Figure::heading).forEach(columns::add);
        Table table = new Table(heading, columns);
        for (Row row : results.rows()) {
            for (Contender contender : results.contenders(row)) {
                results.samples(row, contender, figures[0]).ifPresent(samples -> {
                    String provider = row.rivals() == Rivals.NONE ? "" : contender.id();
                    String runs = Integer.toString(samples.values().size());
                    List<String> cells = new ArrayList<>(List.of(row.title(), provider, runs));
                    Stream.of(figures)
                            .map(figure -> cell(row, contender, figure))
                            .forEach(cells::add);
                    table.add(cells);
                });
            }
        }
        return table;
    }

    private String cell(Row row, Contender contender, Figure figure) {
        Optional<String> measured = results.samples(row, contender, figure).map(Numbers::spread);
        if (results.hasFailed(row, contender)) {
            return measured.map(text -> text + ", then failed").orElse("failed");
        }
        return measured.orElse("");
    }
}
