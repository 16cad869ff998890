package io.lanner.examples.narayana;

import io.lanner.it.xa.Step;
import io.lanner.it.xa.TrippingDataSource;
import io.lanner.it.xa.Tripwire;
import io.lanner.jms.LannerConnectionFactory;
import java.nio.file.Path;

/** Books one order, and halts the JVM at a step of the next one's commit. */
final class HaltingBookkeeper {
    static final int HALTED = 86;

    private HaltingBookkeeper() {}

    /** Takes the example's two arguments and the step. */
    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[0]);
        TrippingDataSource database = new TrippingDataSource();
        database.setUrl(arguments[1]);
        try (var lanner = new LannerConnectionFactory("embedded:" + directory.resolve("lanner"));
                var narayana = new Narayana(directory.resolve("narayana"), lanner, database)) {
            Bookkeeper bookkeeper = new Bookkeeper(narayana, database);
            bookkeeper.bookNext();
            Tripwire.arm(Step.valueOf(arguments[2]), () -> Runtime.getRuntime().halt(HALTED));
            bookkeeper.bookNext();
        }
    }
}
