package io.lanner.install.payara;

import io.lanner.install.common.Change.Verb;
import io.lanner.install.common.Plan;
import io.lanner.install.common.UndoRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Takes a running domain from one provider to the other. Its applications are disabled first, so that none sends to the
 * old provider once that has been checked. They are enabled in the file alone, and so come back with the restart.
 */
final class Restart {
    /** The record's list of the applications that are disabled for now, in case the command is killed meanwhile. */
    private static final String DISABLED = "disabled-applications";

    private final PayaraDomain domain;
    private final UndoRecord record;
    private final Asadmin asadmin;

    Restart(PayaraDomain domain, UndoRecord record, Asadmin asadmin) {
        this.domain = domain;
        this.record = record;
        this.asadmin = asadmin;
    }

    /** Tells whether an earlier command was killed with applications disabled. */
    boolean isUnfinished() {
        return !disabled().isEmpty();
    }

    /**
     * Adds the steps that write the edits, and that restart the domain if it is running.
     *
     * @param lastCheck throws if the edits must not be made after all
     */
    void plan(Plan plan, PendingEdits edits, Plan.Action lastCheck) {
        if (isUnfinished()) {
            edits.add(Verb.RESTORE.of("the applications that an interrupted command had disabled"), edit -> {});
        }
        if (!domain.isRunning()) {
            plan.add(edits.changes(), () -> write(edits));
            return;
        }
        plan.add(edits.changes(), () -> {
            try {
                disableApplications();
                lastCheck.run();
                write(edits);
            } catch (IOException e) {
                enableApplications(e);
                throw e;
            }
        });
        plan.add(Verb.RESTART.of("the domain"), asadmin::restart);
    }

    private void write(PendingEdits edits) throws IOException {
        edits.write(domain.configuration(), record, disabled());
        setDisabled(List.of());
    }

    private void disableApplications() throws IOException {
        // The domain must take commands before anything is recorded, and before its file is changed.
        asadmin.run("uptime");
        for (String application : domain.runningApplications()) {
            setDisabled(Stream.concat(disabled().stream(), Stream.of(application))
                    .distinct()
                    .toList());
            asadmin.run("disable", "--target=server", "--", application);
        }
    }

    private void enableApplications(IOException cause) {
        try {
            for (String application : disabled()) {
                asadmin.run("enable", "--target=server", "--", application);
            }
            setDisabled(List.of());
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }

    private List<String> disabled() {
        return record.get(DISABLED).orElse("").lines().toList();
    }

    private void setDisabled(List<String> applications) throws IOException {
        if (!applications.equals(disabled())) {
            record.save(Map.of(DISABLED, String.join("\n", applications)));
        }
    }
}
