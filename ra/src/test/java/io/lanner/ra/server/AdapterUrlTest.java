package io.lanner.ra.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import jakarta.resource.ResourceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdapterUrlTest {
    private final Properties system = new Properties();

    @TempDir
    Path directory;

    @Test
    void theMostSpecificSourceWins() throws ResourceException {
        Map<String, String> environment = Map.of("LANNER_URL", "memory:variable");
        system.setProperty("jboss.server.data.dir", directory.toString());
        assertThat(choose(Map.of("LANNER_URL", ""))).isEqualTo("embedded:" + directory.resolve("lanner"));
        assertThat(choose(environment)).isEqualTo("memory:variable");

        system.setProperty("lanner.url", "memory:property");
        assertThat(choose(environment)).isEqualTo("memory:property");
        assertThat(AdapterUrl.choose("memory:own", system, environment)).isEqualTo("memory:own");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jboss.server.data.dir", "com.sun.aas.instanceRoot", "server.output.dir", "catalina.base"})
    void eachServersOwnDirectoryHoldsTheData(String property) throws ResourceException {
        system.setProperty("catalina.base", "which Payara sets too");
        system.setProperty(property, directory.toString());

        assertThat(choose(Map.of())).isEqualTo("embedded:" + directory.resolve("lanner"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void thatDirectoryMayHaveAQuestionMarkInItsName() throws ResourceException {
        Path home = directory.resolve("a?b&c%20#d");
        system.setProperty("catalina.base", home.toString());

        Lanner.connect(choose(Map.of())).close();

        assertThat(home.resolve("lanner/store")).isDirectory();
    }

    @Test
    void anEmbeddedTomeesTemporaryDirectoryIsRefused() {
        system.setProperty(
                "catalina.base", directory.resolve("apache-tomee123-home").toString());

        assertThatThrownBy(() -> choose(Map.of())).hasMessageContaining("is a temporary directory");
    }

    @Test
    void theDirectoryThatTheAdapterWasUnpackedIntoIsRefused() throws IOException {
        system.setProperty("catalina.base", directory.toString());
        Files.createFile(
                Files.createDirectories(directory.resolve("lanner/META-INF")).resolve("ra.xml"));

        assertThatThrownBy(() -> choose(Map.of())).hasMessageContaining("has unpacked the adapter into");
    }

    @Test
    void aFileGivesTheUrlWithoutItsLineEnd() throws IOException, ResourceException {
        Path file = Files.writeString(directory.resolve("url"), "\uFEFFmemory:file\r\n");

        assertThat(choose(Map.of("LANNER_URL_FILE", file.toString()))).isEqualTo("memory:file");
    }

    @Test
    void aMissingOrEmptyFileDoesNotMeanAnEmbeddedManager() throws IOException {
        system.setProperty("jboss.server.data.dir", directory.toString());
        Path file = directory.resolve("url");
        Map<String, String> environment = Map.of("LANNER_URL_FILE", file.toString());
        assertThatThrownBy(() -> choose(environment)).hasMessageContaining("Cannot read " + file);

        Files.writeString(file, "\n");
        assertThatThrownBy(() -> choose(environment)).hasMessageContaining("must hold one line");
    }

    @Test
    void bothVariablesAreRefused() {
        assertThatThrownBy(() -> choose(Map.of("LANNER_URL", "memory:a", "LANNER_URL_FILE", "url")))
                .hasMessageContaining("Keep one");
    }

    private String choose(Map<String, String> environment) throws ResourceException {
        return AdapterUrl.choose("", system, environment);
    }
}
