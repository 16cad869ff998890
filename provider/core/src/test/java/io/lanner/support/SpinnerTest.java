package io.lanner.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The switch is read once, so each case loads the classes afresh. */
class SpinnerTest {
    private static final String PROPERTY = "lanner.spin";

    private final String before = System.getProperty(PROPERTY);

    @AfterEach
    void restoreTheProperty() {
        set(before);
    }

    @ParameterizedTest
    @CsvSource({", true", "true, true", "false, false", "FALSE, false"})
    void onlyFalseTurnsSpinningOff(String value, boolean spins) throws Exception {
        set(value);
        URL[] classes = {Spinner.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader fresh = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
            Class<?> spinner = fresh.loadClass(Spinner.class.getName());
            Field tries = fresh.loadClass(BriefLock.class.getName()).getDeclaredField("TRIES");
            tries.setAccessible(true);

            assertThat(spinner.getMethod("spin").invoke(spinner.getConstructor().newInstance()))
                    .isEqualTo(spins);
            assertThat(tries.getInt(null) > 0)
                    .as("a contended lock spins before it sleeps")
                    .isEqualTo(spins);
        }
    }

    private static void set(String value) {
        if (value == null) {
            System.clearProperty(PROPERTY);
        } else {
            System.setProperty(PROPERTY, value);
        }
    }
}
