package io.lanner.it.benchmark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.it.benchmark.load.Figure;
import io.lanner.it.benchmark.load.Workload;
import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.child.ChildJvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** One run of one workload in a JVM of its own, which answers with one line. The JVM itself may print others. */
final class Trial {
    private static final String MEASURED = "measured:";
    private static final String FAILED = "failed:";

    private Trial() {}

    static Outcome launch(Row row, RunSettings run) throws IOException, InterruptedException {
        List<Object> arguments = new ArrayList<>(List.of(row.id()));
        arguments.addAll(run.toArguments());
        Timer watchdog = new Timer("watchdog", true);
        try (ChildJvm child = new ChildJvm(jvmOptions(run), Trial.class.getName(), arguments, run.log(""))) {
            watchdog.schedule(
                    killing(child),
                    run.limit().plus(RunSettings.GRACE.multipliedBy(2)).toMillis());
            return outcomeOf(child);
        } catch (IOException e) {
            return Outcome.failed("killed or cut off: " + e);
        } finally {
            watchdog.cancel();
        }
    }

    /** Passes on where the build and WildFly are. */
    private static List<String> jvmOptions(RunSettings run) {
        List<String> options = new ArrayList<>(run.jvmOptionsFor(""));
        for (String name : List.of("lanner.root", "lanner.server", "lanner.server.home")) {
            options.add("-D" + name + "=" + System.getProperty(name));
        }
        return options;
    }

    /** Takes the row's id and the run's settings. */
    public static void main(String[] arguments) throws InterruptedException {
        RunSettings run = RunSettings.parse(List.of(arguments).subList(1, arguments.length));
        run.prepareThisJvm();
        System.out.println(answer(Rows.named(arguments[0]).workload(), run));
        // Ends the brokers, and lets a flight recording be written.
        System.exit(0);
    }

    private static String answer(Workload workload, RunSettings run) throws InterruptedException {
        FutureTask<Map<Figure, Double>> task = new FutureTask<>(() -> workload.run(run));
        new Thread(task, "benchmark").start();
        try {
            StringBuilder answer = new StringBuilder(MEASURED);
            task.get(run.limit().toMillis(), MILLISECONDS)
                    .forEach((figure, value) -> answer.append(" " + figure + "=" + value));
            return answer.toString();
        } catch (ExecutionException e) {
            e.getCause().printStackTrace();
            printThreads();
            return FAILED + e.getCause();
        } catch (TimeoutException e) {
            printThreads();
            return FAILED + "hung: still running after " + run.limit().toSeconds() + " s";
        }
    }

    private static void printThreads() {
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            System.err.println("\n" + thread.getName() + ": " + thread.getState());
            Stream.of(frames).forEach(frame -> System.err.println("    " + frame));
        });
    }

    private static Outcome outcomeOf(ChildJvm child) throws IOException, InterruptedException {
        Outcome outcome = null;
        String lastLine = "";
        for (String line = child.readLine(); line != null; line = child.readLine()) {
            if (line.startsWith(MEASURED)) {
                outcome = Outcome.measured(parse(line.substring(MEASURED.length())));
            } else if (line.startsWith(FAILED)) {
                outcome = Outcome.failed(line.substring(FAILED.length()));
            }
            lastLine = line;
        }
        int code = child.awaitExit();
        if (outcome != null) {
            return outcome;
        }
        String cause = child.errors()
                .lines()
                .filter(line -> line.matches("[\\w.$]+(Exception|Error)\\b.*"))
                .findFirst()
                .orElse(lastLine);
        return Outcome.failed("the JVM ended with code " + code + ". " + cause);
    }

    private static Map<Figure, Double> parse(String figures) {
        Map<Figure, Double> parsed = new EnumMap<>(Figure.class);
        for (String pair : figures.strip().split(" ", -1)) {
            String[] parts = pair.split("=", 2);
            parsed.put(Figure.valueOf(parts[0]), Double.valueOf(parts[1]));
        }
        return parsed;
    }

    /** For a JVM that is too stuck to halt itself. */
    private static TimerTask killing(ChildJvm child) {
        return new TimerTask() {
            @Override
            public void run() {
                child.close();
            }
        };
    }
}
