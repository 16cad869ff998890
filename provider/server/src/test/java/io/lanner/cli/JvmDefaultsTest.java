package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.junit.jupiter.api.Test;

/** The system properties that the command line sets as it starts. */
class JvmDefaultsTest {
    @Test
    void theyFillInOnlyWhatTheOperatorHasLeftOut() {
        Properties defaults = new Properties();
        JvmDefaults.applyTo(defaults);
        Properties given = new Properties();
        defaults.stringPropertyNames().forEach(name -> given.setProperty(name, "given"));
        given.remove("sun.net.httpserver.maxReqTime");

        JvmDefaults.applyTo(given);

        assertThat(given.remove("sun.net.httpserver.maxReqTime")).isEqualTo("10");
        assertThat(given).containsKey("jdk.httpserver.maxConnections");
        assertThat(given.values()).containsOnly("given");
    }
}
