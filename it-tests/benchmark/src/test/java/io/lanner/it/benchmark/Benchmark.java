package io.lanner.it.benchmark;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.it.benchmark.provider.Contender;
import io.lanner.it.child.DataFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * Runs the rounds. Each goes through all rows, so that a slow minute on the machine touches one run of several rows
 * and not all runs of one. A brief run of each of the peers' configurations first chooses those to compare with.
 */
final class Benchmark {
    private final Options options;
    private final Results screening = new Results();
    private final Results results = new Results();

    private Benchmark(Options options) {
        this.options = options;
    }

    /** Ends with 1 if a run failed, and with 2 after wrong usage. A missed target is a result, not a failure. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options = new Options();
        CommandLine commandLine = new CommandLine(options);
        try {
            commandLine.parseArgs(arguments);
            options.validate();
        } catch (ParameterException e) {
            System.err.println(e.getMessage() + "\n" + Options.names());
            System.exit(2);
        }
        if (options.help) {
            System.out.println(commandLine.getUsageMessage() + Options.names());
            return;
        }
        System.exit(new Benchmark(options).run() ? 0 : 1);
    }

    private boolean run() throws IOException, InterruptedException {
        Files.createDirectories(options.logs());
        Files.createDirectories(options.data);
        screen();
        Report report = new Report(results, Conditions.describe(options));
        for (int round = 1; round <= options.repeats; round++) {
            for (Row row : options.rows()) {
                for (Contender contender : lineUp(row, round)) {
                    runOnce(row, contender, round, results);
                }
                // Written as it grows, so that an interrupted benchmark leaves what it had.
                Files.writeString(options.out.resolve("results.md"), report.markdown());
                Files.writeString(options.out.resolve("ratios.svg"), Chart.svg(results.comparisons()));
            }
        }
        System.out.println("\n" + report.markdown());
        System.out.println("Written to " + options.out);
        return results.failures().isEmpty();
    }

    private void screen() throws IOException, InterruptedException {
        for (Row row : options.rows()) {
            for (Contender peer : needsScreening(row) ? peersOf(row) : List.<Contender>of()) {
                runOnce(row, peer, Options.SCREENING_ROUND, screening);
            }
        }
        Files.writeString(
                options.out.resolve("screening.md"), new Report(screening, Conditions.describe(options)).markdown());
    }

    private boolean needsScreening(Row row) {
        return row.hasTarget() && peersOf(row).size() > Results.PEERS_TO_REPEAT;
    }

    private List<Contender> peersOf(Row row) {
        return options.contenders(row).stream().filter(Contender::isPeer).toList();
    }

    /** Another contender goes first in each round. */
    private List<Contender> lineUp(Row row, int round) {
        List<Contender> contenders = new ArrayList<>(round == 1 ? options.contenders(row) : results.finalists(row));
        if (needsScreening(row)) {
            contenders.removeIf(
                    contender -> contender.isPeer() && !screening.finalists(row).contains(contender));
        }
        Collections.rotate(contenders, 1 - round);
        return contenders;
    }

    private void runOnce(Row row, Contender contender, int round, Results into)
            throws IOException, InterruptedException {
        String name = row.id() + "-" + contender.id() + "-" + round;
        System.out.printf("%-45s", name);
        long startNs = System.nanoTime();
        Path data = Files.createTempDirectory(options.data, name).toAbsolutePath();
        Outcome outcome = Trial.launch(row, options.settings(name, contender, data, row, round));
        into.add(row, contender, round, outcome);
        System.out.printf("%s (%d s)%n", outcome, NANOSECONDS.toSeconds(System.nanoTime() - startNs));
        try {
            DataFiles.delete(data);
        } catch (IOException | UncheckedIOException e) {
            // The broker of a run that was halted may still be writing.
            System.out.println("Could not delete " + data + ": " + e);
        }
    }
}
