package io.lanner.spi;

import java.util.function.Function;

/** Maps stored codes back to enum constants. */
final class Codes {
    private Codes() {}

    static <E> E find(E[] constants, Function<E, Byte> codeOf, byte code) {
        for (E constant : constants) {
            if (codeOf.apply(constant) == code) {
                return constant;
            }
        }
        throw new IllegalArgumentException(
                "Unknown code " + code + " for " + constants.getClass().getSimpleName());
    }
}
