package io.lanner.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A target that refused everything, after a change of format say, would be fuzzed in vain and never fail. */
class TargetTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"frames", "manifest", "messages", "objects", "selectors", "names", "wire", "mime", "envelopes"})
    void aTargetAcceptsItsSeedsAndRefusesNonsense(String name, @TempDir Path scratch) throws Exception {
        Target target = Target.named(name, scratch);

        assertThat(target.seeds())
                .isNotEmpty()
                .allSatisfy(seed -> assertThat(target.accepts(seed)).isTrue());
        assertThat(target.accepts(new byte[] {2, ';', ';'})).isFalse();
    }
}
