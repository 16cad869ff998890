package io.lanner.embedded;

import io.lanner.engine.Exporter;
import io.lanner.engine.Importer;
import io.lanner.spi.Item;
import io.lanner.store.JournalStore;
import io.lanner.store.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Work on the data directory of a queue manager that is stopped. Public for the command line, not for applications. */
public final class Maintenance {
    /**
     * What was found in a store.
     *
     * @param damage the files that do not hold what was confirmed
     * @param losses what that costs, as far as it can be told
     * @param remarks what the next start repairs by itself
     */
    public record Report(
            long destinations, long messages, List<String> damage, List<String> losses, List<String> remarks) {
        public boolean isWhole() {
            return damage.isEmpty() && losses.isEmpty();
        }
    }

    /** Gives items to a consumer, in order. */
    public interface Source {
        void forEach(Consumer<Item> items) throws IOException;
    }

    private Maintenance() {}

    /** Passes on everything in a store that is whole, and changes nothing. */
    public static Report read(Path directory, Consumer<Item> items) {
        Tally tally = new Tally();
        try (Survey survey = Survey.of(EmbeddedManagers.storeIn(directory), tally)) {
            Exporter.export(survey, !tally.damage.isEmpty(), items.andThen(tally::count), tally.losses::add);
        }
        return tally.report();
    }

    /** Copies what is whole, and the settings file, to a directory that has no store. */
    public static Report salvage(Path directory, Path target) throws IOException {
        List<Report> report = new ArrayList<>();
        create(target, items -> report.add(read(directory, items)));
        Path settings = SettingsFile.in(directory);
        if (Files.exists(settings) && !Files.exists(SettingsFile.in(target))) {
            Files.copy(settings, SettingsFile.in(target), StandardCopyOption.COPY_ATTRIBUTES);
        }
        return report.get(0);
    }

    /** Makes a store from items, in a directory that has none. A failure or a crash leaves it with none. */
    public static Report create(Path directory, Source source) throws IOException {
        Tally tally = new Tally();
        JournalStore.create(EmbeddedManagers.storeIn(directory), log -> {
            Importer importer = new Importer(log);
            source.forEach(item -> {
                importer.add(item);
                tally.count(item);
            });
            importer.finish();
        });
        return tally.report();
    }

    private static final class Tally implements Survey.Findings {
        final Set<String> damage = new LinkedHashSet<>();
        final List<String> losses = new ArrayList<>();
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
            return new Report(destinations, messages, List.copyOf(damage), losses, remarks);
        }
    }
}
