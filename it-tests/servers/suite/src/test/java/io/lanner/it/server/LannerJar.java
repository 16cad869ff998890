package io.lanner.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** A copy of the command line. */
public record LannerJar(Path file) {
    public static final LannerJar BUILT = new LannerJar(AppServer.ROOT.resolve("provider/server/target/lanner.jar"));

    /** Writes a copy whose adapter differs, as the next release's would. */
    public LannerJar nextRelease(Path directory) throws IOException {
        Path copy = Files.copy(file, directory.resolve("next.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(copy);
                FileSystem adapter = FileSystems.newFileSystem(jar.getPath("io/lanner/install/lanner.rar"))) {
            Files.writeString(adapter.getPath("META-INF/ra.xml"), "<!-- The next one. -->", StandardOpenOption.APPEND);
        }
        return new LannerJar(copy);
    }

    /** Returns what {@code doctor} prints, whether or not it finds anything. */
    public String doctor(Path data) throws IOException {
        Process doctor = new ProcessBuilder(command("doctor", "--data", data.toString()))
                .redirectErrorStream(true)
                .start();
        return new String(doctor.getInputStream().readAllBytes(), UTF_8);
    }

    List<String> command(String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(AppServer.QUICK_START);
        command.addAll(List.of("-jar", file.toString()));
        command.addAll(List.of(arguments));
        return command;
    }
}
