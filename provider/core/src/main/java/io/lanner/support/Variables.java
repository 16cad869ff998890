package io.lanner.support;

import java.net.URL;
import java.nio.file.Path;
import java.util.Optional;

/** The environment variables that say which queue manager to use. An empty one counts as not set. */
public final class Variables {
    private static final String URL = "LANNER_URL";

    private Variables() {}

    public static Optional<String> get(String name) {
        return Optional.ofNullable(System.getenv(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** A URL can hold a password, so it can be in a file too. */
    public static Optional<String> url() {
        return get(URL).or(() -> get(URL + "_FILE").map(Path::of).map(TextFiles::readValue));
    }
}
