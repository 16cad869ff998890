package io.lanner.srmp;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A queue manager, and the machine that it knows as {@code win}. */
abstract class SrmpFixture {
    static final String DEAD = "SYSTEM$;DEADLETTER";

    @TempDir
    Path root;

    OtherMachine win;
    Station here;

    @BeforeEach
    void open() throws IOException {
        win = new OtherMachine();
        here = new Station(root.resolve("here"));
    }

    @AfterEach
    void close() throws IOException {
        here.close();
        win.close();
    }

    void start(String... more) throws IOException {
        here.start(Stream.concat(Stream.of("peer.win.url=" + win.url(), "queue.orders.srmp=true"), Stream.of(more))
                .toArray(String[]::new));
    }
}
