package io.lanner.it.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** Each archive carries the notices, and they name every library in it. */
class NoticesIT {
    @Test
    void theAdapterNamesItsLibraries() throws IOException {
        try (ZipFile rar = new ZipFile(Built.RAR.toFile())) {
            Stream<String> jars = rar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".jar"));

            assertThat(thirdParties(jars)).isNotEmpty().isSubsetOf(namedIn(rar));
        }
    }

    @Test
    void theCommandLineNamesItsLibraries() throws IOException {
        try (ZipFile jar = new ZipFile(Built.COMMAND_LINE.toFile())) {
            Stream<String> jars = Built.librariesOf("it-tests/packaging").stream()
                    .map(library -> library.getFileName().toString());

            assertThat(thirdParties(jars)).isNotEmpty().isSubsetOf(namedIn(jar));
        }
    }

    @Test
    void bothCarryTheLicence() throws IOException {
        String licence = Files.readString(Built.ROOT.resolve("LICENSE"));
        for (Path path : List.of(Built.RAR, Built.COMMAND_LINE)) {
            try (ZipFile archive = new ZipFile(path.toFile())) {
                assertThat(read(archive, "META-INF/LICENSE")).contains(licence);
            }
        }
    }

    /** Turns file names into artifact ids. */
    private static List<String> thirdParties(Stream<String> jars) {
        return jars.filter(jar -> !jar.startsWith("lanner"))
                .map(jar -> jar.replaceFirst("-\\d.*", ""))
                .toList();
    }

    /** Returns the artifact id from each line that is a GROUP:ARTIFACT. */
    private static List<String> namedIn(ZipFile archive) throws IOException {
        return read(archive, "META-INF/THIRD-PARTY.txt")
                .lines()
                .map(String::strip)
                .filter(line -> line.matches("[\\w.-]+:[\\w.-]+"))
                .map(coordinates -> coordinates.substring(coordinates.indexOf(':') + 1))
                .toList();
    }

    private static String read(ZipFile archive, String name) throws IOException {
        ZipEntry entry = archive.getEntry(name);
        assertThat(entry).as("%s in %s", name, archive.getName()).isNotNull();
        return new String(archive.getInputStream(entry).readAllBytes(), UTF_8);
    }
}
