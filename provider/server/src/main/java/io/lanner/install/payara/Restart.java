package io.lanner.install.payara;

import io.lanner.install.common.InstallReport;
import io.lanner.install.common.Plan;
import io.lanner.install.common.ServerChange.Verb;
import io.lanner.install.common.UndoRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes a running domain from one provider to the other. Its applications are disabled first, so that none sends to the
 * old provider once that has been checked. They are enabled in the file alone, and so come back with the restart.
 */
final class Restart {
    // The record has these until the restart is over, so that the next command can finish for one that was killed.
    private static final String UNDER_WAY = "restart-under-way";
    private static final String DISABLED = "disabled-applications";

    private final PayaraDomain domain;
    private final UndoRecord record;
    private final Plan plan;
    private final PendingEdits edits;
    private final Asadmin asadmin;
    private boolean mustEnable;

    Restart(PayaraDomain domain, UndoRecord record, Plan plan, PendingEdits edits, Asadmin asadmin) {
        this.domain = domain;
        this.record = record;
        this.plan = plan;
        this.edits = edits;
        this.asadmin = asadmin;
    }

    /** Tells whether there is anything to write or to finish. */
    boolean isNeeded() {
        return !edits.isEmpty() || isUnfinished();
    }

    /**
     * Adds the first step, which does nothing unless the finished plan restarts the domain.
     *
     * @param lastCheck throws if the plan must not be carried out after all
     */
    void planLastCheck(Plan.Action lastCheck) {
        plan.add(List.of(), () -> {
            if (isNeeded() && domain.isRunning()) {
                // It must take commands before anything is recorded, and before its file is changed.
                asadmin.run("uptime");
                disableApplications();
                lastCheck.run();
            }
        });
    }

    /** Adds the steps that write the edits, and that restart the domain if it is running. */
    void planSwitch() {
        if (isUnfinished()) {
            edits.add(Verb.RESTORE.of("the applications that an interrupted command had disabled"), edit -> {});
        }
        plan.add(edits.changes(), () -> {
            edits.write(domain.configuration(), record, disabled());
            mustEnable = false;
        });
        if (domain.isRunning()) {
            plan.add(Verb.RESTART.of("the domain"), this::restart);
        } else {
            plan.add(List.of(), this::finish);
        }
    }

    /**
     * Makes the plan and carries it out. If either fails before the edits are written, this enables the applications again,
     * also those that an interrupted command had disabled.
     */
    InstallReport carryOut(Plan.Action planning, boolean dryRun) throws IOException {
        mustEnable = !dryRun && !disabled().isEmpty();
        try {
            planning.run();
            return plan.carryOut();
        } catch (IOException | RuntimeException e) {
            if (mustEnable) {
                throw enableApplications(e);
            }
            throw e;
        }
    }

    private void disableApplications() throws IOException {
        record.save(Map.of(UNDER_WAY, "true"));
        mustEnable = true;
        for (String application : domain.runningApplications()) {
            // The file may be ahead of the server, which a command would have write over it.
            if (!disabled().contains(application)) {
                disable(application);
            }
        }
    }

    private void disable(String application) throws IOException {
        List<String> others = disabled();
        setDisabled(Stream.concat(others.stream(), Stream.of(application)).toList());
        try {
            asadmin.run("disable", "--target=server", "--", application);
        } catch (IOException e) {
            // Payara says this of an application that failed to load, which sends nothing and may load after the
            // change.
            if (!String.valueOf(e.getMessage()).contains("not registered")) {
                throw e;
            }
            setDisabled(others);
        }
    }

    private void setDisabled(List<String> applications) throws IOException {
        record.save(Map.of(DISABLED, String.join("\n", applications)));
    }

    /**
     * Returns the failure to report. Payara's own {@code enable} would not do, as it fails for a bean that looks up one of
     * its application's resources.
     */
    private IOException enableApplications(Exception cause) {
        String reason = cause instanceof IOException ? cause.getMessage() : cause + ".";
        try {
            if (disabled().isEmpty()) {
                finish();
                return new IOException(reason, cause);
            }
            new PendingEdits().write(domain.configuration(), record, disabled());
            if (!domain.isRunning()) {
                finish();
                return new IOException(
                        reason + " Enabled the applications that an interrupted command had disabled.", cause);
            }
            restart();
            return new IOException(reason + " Restarted the domain to enable its applications again.", cause);
        } catch (IOException | RuntimeException e) {
            return new IOException(
                    reason + " The applications " + disabled() + " are still disabled. " + e.getMessage(), cause);
        }
    }

    private void restart() throws IOException {
        asadmin.restart();
        PayaraDomain restarted = new PayaraDomain(domain.directory());
        if (domain.runningApplications().stream()
                .anyMatch(name -> !restarted.runningApplications().contains(name))) {
            throw new IOException("Another command changed " + domain.configuration() + " just before the restart.");
        }
        finish();
    }

    private boolean isUnfinished() {
        return Boolean.parseBoolean(record.get(UNDER_WAY).orElse(""));
    }

    private List<String> disabled() {
        return record.get(DISABLED).orElse("").lines().toList();
    }

    private void finish() throws IOException {
        if (isUnfinished()) {
            record.save(Map.of(UNDER_WAY, "false", DISABLED, ""));
            if (record.under("").keySet().equals(Set.of(UNDER_WAY, DISABLED))) {
                record.delete();
            }
        }
    }
}
