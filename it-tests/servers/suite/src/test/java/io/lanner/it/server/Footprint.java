package io.lanner.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.it.heap.HeapDump;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a server's JVM holds of Lanner's, seen from outside through {@code jcmd} and Linux's {@code /proc}. */
public final class Footprint {
    private final String pid;
    private final String dataDirectory;

    public Footprint(AppServer server) throws IOException {
        pid = Long.toString(server.jvm().pid());
        dataDirectory = server.dataDirectory().toRealPath().toString();
    }

    /** Returns the stack of each thread that Lanner named or that is running its code. */
    public List<String> threads() throws IOException {
        return stacks().filter(stack -> stack.startsWith("\"lanner-") || stack.contains("at io.lanner."))
                .toList();
    }

    /** Counts every timer in the server, since nothing tells the adapter's from the others. */
    public long timers() throws IOException {
        return stacks().filter(stack -> stack.contains("java.util.TimerThread.run"))
                .count();
    }

    /** Returns the open files in Lanner's data directory. */
    public List<String> files() throws IOException {
        List<String> files = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc", pid, "fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    files.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is no longer open, so it does not count.
                }
            }
        }
        return files.stream().filter(file -> file.startsWith(dataDirectory)).toList();
    }

    /** Returns the mappings of files in Lanner's data directory. */
    public List<String> mappings() throws IOException {
        return Files.readAllLines(Path.of("/proc", pid, "maps")).stream()
                .filter(mapping -> mapping.contains(dataDirectory))
                .toList();
    }

    /** Collects garbage, and dumps what is left into a directory. */
    public HeapDump heap(Path directory) throws IOException {
        Path dump = directory.resolve("server.hprof");
        jcmd("GC.heap_dump \"" + dump + "\"");
        return new HeapDump(dump);
    }

    private Stream<String> stacks() throws IOException {
        return Stream.of(jcmd("Thread.print").split("\n\n", -1));
    }

    private String jcmd(String command) throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process process = new ProcessBuilder(jcmd.toString(), pid, command)
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("jcmd " + command + " failed: " + printed);
        }
        return printed;
    }
}
