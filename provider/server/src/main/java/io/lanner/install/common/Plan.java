package io.lanner.install.common;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The steps that bring a server to a wanted state. They are all worked out, and every check is made, before the first is
 * taken, so a dry run is a plan that is not carried out. Each step must leave a server that boots.
 */
public final class Plan {
    /** What a step does. */
    public interface Action {
        void run() throws IOException;
    }

    private record Step(List<ServerChange> changes, Action action) {}

    private final String server;
    private final Path configuration;
    private final boolean dryRun;
    private final List<Step> steps = new ArrayList<>();
    private final List<String> affected = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private boolean restartNeeded;

    public Plan(String server, Path configuration, boolean dryRun) {
        this.server = server;
        this.configuration = configuration;
        this.dryRun = dryRun;
    }

    public void add(ServerChange change, Action action) {
        add(List.of(change), action);
    }

    /** Adds a step that makes several changes at once, or none that is worth telling. */
    public void add(List<ServerChange> changes, Action action) {
        steps.add(new Step(List.copyOf(changes), action));
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Names a queue, a factory or a deployment that gets another provider, as in "The queue orders, at jms/orders". */
    public void affects(String what) {
        affected.add(what);
    }

    /** Adds a sentence on what is left to the operator. */
    public void remark(String remark) {
        remarks.add(remark);
    }

    /** Names the old broker's durable subscriptions, if it has any. It does not record enough of one to make it in Lanner. */
    public void remarkOnSubscriptions(List<String> names) {
        if (!names.isEmpty()) {
            remark("These durable subscriptions begin anew when their subscribers first connect to Lanner, so hold back"
                    + " their publishers until then: " + String.join(", ", names) + ".");
        }
    }

    public void needRestart() {
        restartNeeded = true;
    }

    /** Takes the steps in order, unless this is a dry run. A failure's message says how far it got. */
    public InstallReport carryOut() throws IOException {
        List<String> changes = new ArrayList<>();
        for (Step step : steps) {
            if (!dryRun) {
                take(step, changes);
            }
            step.changes().forEach(change -> changes.add(dryRun ? change.announced() : change.done()));
        }
        return new InstallReport(
                server, configuration, dryRun, List.copyOf(affected), changes, List.copyOf(remarks), restartNeeded);
    }

    private static void take(Step step, List<String> done) throws IOException {
        try {
            step.action().run();
        } catch (IOException e) {
            if (done.isEmpty()) {
                throw e;
            }
            throw new IOException(
                    e.getMessage() + " These changes stay, and repeating the command does the rest: "
                            + String.join(" ", done),
                    e);
        }
    }
}
