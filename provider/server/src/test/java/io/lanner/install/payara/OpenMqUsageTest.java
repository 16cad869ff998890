package io.lanner.install.payara;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenMqUsageTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"Orders,orders", "stra\u00dfe,STRASSE", "caf\u00e9,cafe\u0301"})
    void twoQueuesThatWouldBeOneAreRefused(String first, String second) throws IOException {
        OpenMqUsage usage = usageOf(resource("Queue", first) + resource("Queue", second));

        assertThatThrownBy(usage::checkNames).hasMessageContaining(first + " and " + second + " would be one");
    }

    @ParameterizedTest
    @CsvSource({"orders,Queue,orders", "Orders,Topic,orders", "s\u0131ra,Queue,sira"})
    void othersAreNot(String queue, String kind, String other) throws IOException {
        assertThatCode(usageOf(resource("Queue", queue) + resource(kind, other))::checkNames)
                .doesNotThrowAnyException();
    }

    private static String resource(String kind, String name) {
        return "<admin-object-resource res-adapter='jmsra' res-type='jakarta.jms.%s'><property name='Name' value='%s'/>"
                        .formatted(kind, name)
                + "</admin-object-resource>";
    }

    private OpenMqUsage usageOf(String resources) throws IOException {
        Files.writeString(
                Files.createDirectory(directory.resolve("config")).resolve("domain.xml"),
                "<domain><resources>" + resources + "</resources></domain>");
        return new OpenMqUsage(new PayaraDomain(directory));
    }
}
