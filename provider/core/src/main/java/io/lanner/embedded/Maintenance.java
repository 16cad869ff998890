package io.lanner.embedded;

import io.lanner.config.SettingsFile;
import io.lanner.engine.export.Exporter;
import io.lanner.engine.export.Importer;
import io.lanner.spi.export.Item;
import io.lanner.store.NewStore;
import io.lanner.store.SalvageScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** Work on a whole data directory. Except for a backup, its queue manager must be stopped. Public for the command line, not for applications. */
public final class Maintenance {
    /**
     * What was found in a store.
     *
     * @param damage the files that do not hold what was confirmed
     * @param losses what that costs, as far as it can be told
     * @param risks what may follow besides, such as a message that arrives twice
     * @param remarks what the next start repairs by itself
     */
    public record Report(
            long destinations,
            long messages,
            List<String> damage,
            List<String> losses,
            List<String> risks,
            List<String> remarks) {
        public boolean isWhole() {
            return damage.isEmpty() && losses.isEmpty();
        }
    }

    /** Which identity a new store gets. */
    public enum Identity {
        /** The old one, if the items have it. */
        KEPT,

        /** Its own, which is refused while messages are in transit. */
        NEW
    }

    /** Gives items to a consumer, in order. */
    public interface Source {
        void forEach(Consumer<Item> items) throws IOException;
    }

    private Maintenance() {}

    /** Passes on everything in a store that is whole, and changes nothing. */
    public static Report read(Path directory, Consumer<Item> items) {
        Tally tally = new Tally();
        if (DataDirectory.isMember(directory)) {
            tally.remark("This is the store of a cluster's member. It may lack the cluster's latest changes.");
        }
        try (SalvageScan scan = SalvageScan.of(DataDirectory.storeIn(directory), tally)) {
            tally.risks.addAll(Exporter.export(
                    scan, !tally.damage.isEmpty(), UUID::randomUUID, items.andThen(tally::count), tally.losses::add));
        }
        return tally.report();
    }

    /** Copies what is whole, and the settings file, to a directory that has no store. */
    public static Report salvage(Path directory, Path target) throws IOException {
        return salvage(directory, target, Identity.KEPT);
    }

    public static Report salvage(Path directory, Path target, Identity identity) throws IOException {
        List<Report> report = new ArrayList<>();
        create(target, identity, items -> report.add(read(directory, items)));
        SettingsFile.copy(directory, target);
        return report.get(0);
    }

    /** Returns the name of the system's user who owns a directory's store. */
    public static String ownerOf(Path directory) throws IOException {
        return Files.getOwner(DataDirectory.storeIn(directory)).getName();
    }

    /** Makes a store from items, in a directory that has none. A failure or a crash leaves it with none. */
    public static Report create(Path directory, Identity identity, Source source) throws IOException {
        Tally tally = new Tally();
        NewStore.filled(DataDirectory.storeIn(directory), log -> {
            Importer importer = new Importer(log, System.currentTimeMillis(), UUID::randomUUID);
            source.forEach(item -> {
                importer.add(
                        identity == Identity.NEW && item instanceof Item.Manager manager
                                ? manager.withoutIdentity()
                                : item);
                tally.count(item);
            });
            importer.finish();
            if (identity == Identity.KEPT && !importer.keepsIdentity()) {
                tally.risks.add("The export has no identity, as none of version 1 has, so the queue manager has a new"
                        + " one. Messages that were in transit when it was made may arrive twice.");
            }
        });
        return tally.report();
    }

    private static final class Tally implements SalvageScan.Findings {
        final Set<String> damage = new LinkedHashSet<>();
        final List<String> losses = new ArrayList<>();
        final List<String> risks = new ArrayList<>();
        final List<String> remarks = new ArrayList<>();
        long destinations;
        long messages;

        @Override
        public void damage(String description) {
            damage.add(description + ".");
        }

        @Override
        public void lost(long key, byte[] beginning) {
            losses.add(Exporter.describe(key, beginning) + " is lost.");
        }

        @Override
        public void remark(String description) {
            remarks.add(description);
        }

        void count(Item item) {
            destinations += item instanceof Item.Destination ? 1 : 0;
            messages += item instanceof Item.Message ? 1 : 0;
        }

        Report report() {
            return new Report(destinations, messages, List.copyOf(damage), losses, risks, remarks);
        }
    }
}
