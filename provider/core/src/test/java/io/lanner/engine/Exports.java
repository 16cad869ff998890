package io.lanner.engine;

import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.Maintenance;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Passes the stores of engines that a test runs through the items of an export. */
public final class Exports {
    record Copy(Path store, Maintenance.Report report) {}

    private Exports() {}

    /** Takes a store as a kill would leave it, if it is open. */
    public static Copy salvage(Path store, Path scratch, Maintenance.Identity identity) throws IOException {
        Path from = Files.createTempDirectory(scratch, "from");
        Path to = Files.createTempDirectory(scratch, "to");
        StoreFiles.killedCopy(store, DataDirectory.storeIn(from));
        return new Copy(DataDirectory.storeIn(to), Maintenance.salvage(from, to, identity));
    }

    /** Stops a machine, and gives it the copy of its store. */
    public static Maintenance.Report salvage(Machine machine, Path scratch, Maintenance.Identity identity)
            throws IOException {
        machine.stop();
        Copy copy = salvage(machine.store, scratch, identity);
        machine.store = copy.store();
        return copy.report();
    }
}
