package io.lanner.support;

import io.lanner.api.ErrorCode;
import java.net.URL;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The environment variables that say which queue manager to use. An empty one counts as not set. */
public final class Variables {
    public static final String URL = "LANNER_URL";
    private static final String URL_FILE = URL + "_FILE";

    private Variables() {}

    public static Optional<String> get(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** A URL can hold a password, so it can be in a file too. */
    public static Optional<String> url(Map<String, String> environment) {
        Optional<String> url = get(environment, URL);
        Optional<String> file = get(environment, URL_FILE);
        if (url.isPresent() && file.isPresent()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "Both " + URL + " and " + URL_FILE + " are set. Keep one.");
        }
        return url.or(() -> file.map(Path::of).map(Variables::readUrl));
    }

    /** A secret that has not arrived must be an error, or messages would go to a default manager instead. */
    private static String readUrl(Path file) {
        String url = TextFiles.readValue(file);
        if (url.lines().count() != 1) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    URL_FILE + " names " + file + ", which must hold one line, the URL.");
        }
        return url;
    }
}
