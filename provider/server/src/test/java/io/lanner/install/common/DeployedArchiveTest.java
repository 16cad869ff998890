package io.lanner.install.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the installers see of a deployment. */
class DeployedArchiveTest {
    private static final String DESCRIPTOR = "<jms-queue><!-- a\n<selector/> --><entry/></jms-queue>";

    @TempDir
    Path directory;

    @Test
    void aPackedDescriptorIsReadWithoutItsComments() throws IOException {
        Path content = directory.resolve("content");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(content))) {
            zip.putNextEntry(new ZipEntry("WEB-INF/shop-jms.xml"));
            zip.write(DESCRIPTOR.getBytes(UTF_8));
        }
        DeployedArchive archive = new DeployedArchive("shop.war", content);

        assertThat(archive.usesMessaging()).isTrue();
        assertThat(archive.has((file, text) -> text.equals("<jms-queue><entry/></jms-queue>")))
                .isTrue();
    }

    @Test
    void aClassKeepsWhatLooksLikeAComment() throws IOException {
        Files.writeString(directory.resolve("Shop.class"), DESCRIPTOR);

        assertThat(new DeployedArchive("shop.war", directory).has((file, text) -> text.equals(DESCRIPTOR)))
                .isTrue();
    }
}
