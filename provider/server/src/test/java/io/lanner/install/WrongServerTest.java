package io.lanner.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.install.common.InstallRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Directories that are not what they should be. The tests on real servers are in {@code it-tests/servers}. */
class WrongServerTest {
    @TempDir
    Path directory;

    @Test
    void aDirectoryWithoutAServerIsRefusedAndHasNoFindings() {
        assertThatThrownBy(() ->
                        Installer.install(new InstallRequest(directory, null, null, false, false, null, null, null)))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith(directory + " is neither WildFly nor Payara Server.");

        assertThat(directory).isEmptyDirectory();
        assertThat(ServerChecks.of(directory.resolve("data/lanner"), null)).isEmpty();
        assertThat(ServerChecks.of(directory.getRoot(), directory.resolve("missing")))
                .isEmpty();
    }

    @Test
    void aConfigurationWithADtdIsReportedWithoutWhatThatNames() throws IOException {
        Path secret = Files.writeString(directory.resolve("secret"), "jesses");
        Files.writeString(
                Files.createDirectory(directory.resolve("config")).resolve("domain.xml"),
                "<!DOCTYPE domain [<!ENTITY s SYSTEM '" + secret.toUri() + "'>]><domain>&s;</domain>");

        assertThat(ServerChecks.of(directory.resolve("lanner"), null))
                .singleElement()
                .asString()
                .contains("could not be checked", "DOCTYPE")
                .doesNotContain("jesses");
    }
}
