package io.lanner.spi.message;

import java.util.function.ToIntFunction;

/** Maps stored codes back to enum constants. */
final class Codes {
    private Codes() {}

    static <E> E find(E[] constants, ToIntFunction<E> codeOf, byte code) {
        for (E constant : constants) {
            if (codeOf.applyAsInt(constant) == code) {
                return constant;
            }
        }
        throw new IllegalArgumentException(
                "Unknown code " + code + " for " + constants.getClass().getSimpleName());
    }
}
