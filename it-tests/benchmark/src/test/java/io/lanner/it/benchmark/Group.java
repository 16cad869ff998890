package io.lanner.it.benchmark;

import java.util.Locale;

/** Rows that can be chosen together. */
enum Group {
    EMBEDDED,
    TCP,
    FORWARDING,
    SERVER,
    DISK,
    LATENCY,
    REST,
    SCALE;

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
