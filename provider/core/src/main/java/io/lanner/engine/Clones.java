package io.lanner.engine;

import io.lanner.spi.transfer.Identity;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Notices two live queue managers with one identity. A restart replaces an incarnation for good, apart from one greeting that
 * may still be on its way. Clones take turns for as long as both run.
 */
final class Clones {
    static final long GREETING_INTERVAL_MS = 2000;

    private static final Logger LOG = System.getLogger(Clones.class.getName());
    private static final int TURNS_OF_CLONES = 4;
    private static final long MEMORY_MS = 60_000;

    private final Engine engine;

    /** By identity, the least recently heard first. */
    private final Map<UUID, Sightings> sightings = new LinkedHashMap<>();

    Clones(Engine engine) {
        this.engine = engine;
    }

    void heard(Identity identity) {
        long nowMs = engine.guard.steadyMs();
        Sightings known = sightings.remove(identity.id());
        Sightings seen = known != null ? known : new Sightings(identity);
        forgetSilent(nowMs);
        sightings.put(identity.id(), seen);
        seen.heardMs = nowMs;
        seen.note(identity);
        Identity own = engine.identity();
        if (identity.id().equals(own.id()) && !identity.incarnation().equals(own.incarnation())) {
            report(seen, own, identity, nowMs);
        } else if (seen.turns >= TURNS_OF_CLONES) {
            seen.turns = 0;
            report(seen, seen.previous, identity, nowMs);
        }
    }

    List<String> warnings() {
        long nowMs = engine.guard.steadyMs();
        return sightings.values().stream()
                .filter(seen -> seen.warnsUntilMs > nowMs)
                .map(seen -> seen.warning)
                .toList();
    }

    private void forgetSilent(long nowMs) {
        Iterator<Sightings> oldest = sightings.values().iterator();
        while (oldest.hasNext() && oldest.next().heardMs + MEMORY_MS < nowMs) {
            oldest.remove();
        }
    }

    private static void report(Sightings seen, Identity one, Identity other, long nowMs) {
        if (seen.warnsUntilMs <= nowMs) {
            seen.warning = "Two live queue managers, named '" + one.name() + "' and '" + other.name()
                    + "', have the identity " + one.id()
                    + ". One runs on a copy of the other's data, so both may deliver"
                    + " the same messages. Stop it, and give it a new store, or a new identity with"
                    + " 'lanner.jar store salvage --new-identity'.";
            LOG.log(Level.ERROR, seen.warning);
        }
        seen.warnsUntilMs = nowMs + MEMORY_MS;
    }

    private static final class Sightings {
        Identity latest;
        Identity previous;

        /** How often these two have followed each other. */
        int turns;

        long heardMs;
        long warnsUntilMs;
        String warning = "";

        Sightings(Identity first) {
            latest = first;
            previous = first;
        }

        void note(Identity identity) {
            if (!identity.incarnation().equals(latest.incarnation())) {
                turns = identity.incarnation().equals(previous.incarnation()) ? turns + 1 : 1;
                previous = latest;
                latest = identity;
            }
        }
    }
}
