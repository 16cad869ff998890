package io.lanner.install;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What an installation did, in sentences. Its installer fills it in. */
public final class Report {
    static final String DEPLOYED = "Deployed " + Adapter.FILE + ".";
    static final String REPLACED = "Replaced " + Adapter.FILE + ".";
    static final String DEFAULT_FACTORY = "Made Lanner the default connection factory.";
    static final String DEFAULT_ADAPTER = "Made Lanner the default adapter for message-driven beans.";

    private final String server;
    private final Path configuration;
    private final List<String> changes = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private boolean restartNeeded;

    Report(String server, Path configuration) {
        this.server = server;
        this.configuration = configuration;
    }

    /** Returns WildFly or Payara. */
    public String server() {
        return server;
    }

    public Path configuration() {
        return configuration;
    }

    /** Returns nothing if the server was set up already. */
    public List<String> changes() {
        return List.copyOf(changes);
    }

    /** Returns what is left to the operator. */
    public List<String> remarks() {
        return List.copyOf(remarks);
    }

    public boolean restartNeeded() {
        return restartNeeded;
    }

    void changed(String change) {
        changes.add(change);
    }

    void remark(String remark) {
        remarks.add(remark);
    }

    void needRestart() {
        restartNeeded = true;
    }
}
