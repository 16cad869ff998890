package io.lanner.it.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SizeIT {
    @Test
    void embeddedUseNeedsLessThanFourMegabytesOfJars() throws IOException {
        List<Path> jars = Built.withLibraries("core");
        long bytes = 0;
        for (Path jar : jars) {
            bytes += Files.size(jar);
        }

        assertThat(bytes).as("the bytes in %s", jars).isLessThan(4_000_000);
    }
}
