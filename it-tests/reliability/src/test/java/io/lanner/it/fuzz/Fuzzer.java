package io.lanner.it.fuzz;

import static java.util.Objects.requireNonNull;

import io.lanner.it.child.Lifeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The child JVM in which Jazzer runs one target. Jazzer is called by name, so that only the fuzz profile needs it. */
public final class Fuzzer {
    private static final int MAX_INPUT_BYTES = 8192;
    private static final int HANG_SECONDS = 20;

    private static @Nullable Target target;

    private Fuzzer() {}

    /** Takes the target's name, its directory and the seconds to run for. */
    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[1]);
        int seconds = Integer.parseInt(arguments[2]);
        Lifeline.hold(Duration.ofMinutes(2).plusSeconds(seconds));
        Path corpus = Files.createDirectories(directory.resolve("corpus"));
        System.setProperty("lanner.fuzz.target", arguments[0]);
        System.setProperty("lanner.fuzz.directory", directory.toString());
        if (arguments[0].equals("wire")) {
            // Jazzer's hooks on Unsafe fail in class files as old as Netty's. Its buffers are plain arrays without it.
            System.setProperty("io.netty.noUnsafe", "true");
        }
        String[] options = {
            "--target_class=" + Fuzzer.class.getName(),
            "--instrumentation_includes=io.lanner.**",
            "--reproducer_path=" + directory,
            "-artifact_prefix=" + directory + "/",
            "-max_total_time=" + seconds,
            "-max_len=" + MAX_INPUT_BYTES,
            "-timeout=" + HANG_SECONDS,
            "-use_value_profile=1",
            corpus.toString()
        };
        Class.forName("com.code_intelligence.jazzer.Jazzer")
                .getMethod("main", String[].class)
                .invoke(null, (Object) options);
    }

    /** Jazzer calls this once it instruments classes, so the parsers must not be loaded earlier. */
    public static void fuzzerInitialize() throws Exception {
        Path directory = Path.of(System.getProperty("lanner.fuzz.directory"));
        Path scratch = Files.createDirectories(directory.resolve("scratch"));
        target = Target.named(System.getProperty("lanner.fuzz.target"), scratch);
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(directory.resolve("corpus").resolve("seed-" + i), seeds.get(i));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        requireNonNull(target).accepts(input);
    }
}
