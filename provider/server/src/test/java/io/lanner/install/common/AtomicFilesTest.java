package io.lanner.install.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.install.common.AtomicFiles.Permissions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The replacement of a server's files. */
class AtomicFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"KEPT, rwxr-----", "OWNER_ONLY, rw-------"})
    @DisabledOnOs(OS.WINDOWS)
    void theNewFileHasThePermissionsThatWereAskedFor(Permissions permissions, String expected) throws IOException {
        Path file = Files.writeString(directory.resolve("file"), "older");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));

        AtomicFiles.replace(file, "new".getBytes(UTF_8), permissions);

        assertThat(file).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo(expected);
        assertThat(directory.toFile().list()).containsExactly("file");
    }

    @Test
    void theCopyThatAKilledRunLeftIsReplaced() throws IOException {
        Path file = Files.writeString(directory.resolve("domain.xml"), "older");
        Files.writeString(directory.resolve("domain.xml.lanner-new"), "what a killed run had written");

        AtomicFiles.replace(file, "new".getBytes(UTF_8), Permissions.KEPT);

        assertThat(file).hasContent("new");
        assertThat(directory.toFile().list()).containsExactly("domain.xml");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aNewFileTakesNoPermissionsFromSuchACopy() throws IOException {
        Path left = Files.writeString(directory.resolve("new.xml.lanner-new"), "what a killed run had written");
        Files.setPosixFilePermissions(left, PosixFilePermissions.fromString("rwx------"));

        AtomicFiles.replace(directory.resolve("new.xml"), new byte[1], Permissions.KEPT);

        assertThat(Files.getPosixFilePermissions(directory.resolve("new.xml")))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(directory.resolve("plain"))));
    }

    @Test
    void aFailureLeavesNothingBehind() throws IOException {
        Path occupied = directory.resolve("occupied");
        Files.createDirectories(occupied.resolve("inside"));

        assertThatThrownBy(() -> AtomicFiles.replace(occupied, new byte[1], Permissions.DEFAULT))
                .isInstanceOf(IOException.class);
        assertThat(directory.toFile().list()).containsExactly("occupied");
    }
}
