package io.lanner.install.wildfly;

import io.lanner.install.common.Plan;
import io.lanner.install.common.ServerChange;
import io.lanner.install.common.ServerChange.Verb;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Changes a running server's provider with its applications stopped, and starts them again. If the change waited for the
 * operator's restart, whatever was sent until then would stay with the old provider.
 */
record Switchover(JBossCli cli) {
    static final ServerChange RELOAD =
            Verb.RELOAD.of("WildFly, so that no message goes to the old provider after the change");

    /** How long requests under way may take to end. */
    private static final int SUSPEND_SECONDS = 60;

    /**
     * Leaves the server in the mode that it was found in, whatever fails.
     *
     * @param lastCheck runs when the applications are idle, and the old provider still runs
     * @param change runs when both have stopped
     */
    void run(Plan.Action lastCheck, Plan.Action change) throws IOException {
        String mode = startMode();
        if (mode.equals("admin-only")) {
            change.run();
            return;
        }
        cli.ask("suspend WildFly", List.of(CliOperation.of("", "suspend").with("suspend-timeout", SUSPEND_SECONDS)));
        try {
            lastCheck.run();
        } catch (IOException | RuntimeException e) {
            if (mode.equals("normal")) {
                cli.ask("resume WildFly", List.of(CliOperation.of("", "resume")));
            }
            throw e;
        }
        try {
            cli.reload("admin-only");
            change.run();
        } finally {
            cli.reload(mode);
        }
    }

    private String startMode() throws IOException {
        CliOperation read = CliOperation.of("", "read-resource")
                .with("include-runtime", true)
                .with("attributes-only", true);
        Map<?, ?> server =
                (Map<?, ?>) cli.ask("read WildFly's state", List.of(read)).get(0);
        if ("ADMIN_ONLY".equals(server.get("running-mode"))) {
            return "admin-only";
        }
        return "RUNNING".equals(server.get("suspend-state")) ? "normal" : "suspend";
    }
}
