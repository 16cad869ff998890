package io.lanner.engine.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.spi.admin.PasswordHash;
import org.junit.jupiter.api.Test;

/** {@link Users} takes every other password to be wrong once it has accepted one, so only one may match. */
class PasswordPaddingTest {
    @Test
    void aPasswordWithANullCharacterAddedIsWrong() {
        PasswordHash hash = PasswordHash.of("secret");

        assertThat(hash.matches("secret\0")).isFalse();
        assertThat(hash.matches("secret")).isTrue();
    }

    @Test
    void aPasswordThatCouldNeverMatchCannotBeSet() {
        assertThatThrownBy(() -> PasswordHash.of("secret\0")).hasMessageContaining("null character");
    }
}
