package io.lanner.install.common;

import java.util.Locale;

/** Describes one change to a server, both as done and as a dry run announces it. */
public record ServerChange(Verb verb, String object) {
    public static final ServerChange DEPLOY_ADAPTER = Verb.DEPLOY.of(Adapter.FILE);
    public static final ServerChange REPLACE_ADAPTER = Verb.REPLACE.of(Adapter.FILE);
    public static final ServerChange REMOVE_ADAPTER = Verb.REMOVE.of(Adapter.FILE);
    public static final ServerChange DEFAULT_FACTORY = Verb.MAKE.of("Lanner the default connection factory");
    public static final ServerChange DEFAULT_ADAPTER =
            Verb.MAKE.of("Lanner the default adapter for message-driven beans");

    /** Begins a description. */
    public enum Verb {
        ADD("Added"),
        CREATE("Created"),
        DEPLOY("Deployed"),
        MAKE("Made"),
        MOVE("Moved"),
        RELOAD("Reloaded"),
        REMOVE("Removed"),
        REPLACE("Replaced"),
        RESTART("Restarted"),
        RESTORE("Restored"),
        SET("Set"),
        TURN("Turned");

        private final String past;

        Verb(String past) {
            this.past = past;
        }

        /** Takes the rest of the sentence, without its full stop. */
        public ServerChange of(String object) {
            return new ServerChange(this, object);
        }
    }

    String done() {
        return verb.past + " " + object + ".";
    }

    String announced() {
        return "Would " + verb.name().toLowerCase(Locale.ROOT) + " " + object + ".";
    }
}
