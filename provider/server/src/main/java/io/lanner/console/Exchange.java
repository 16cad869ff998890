package io.lanner.console;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.lanner.api.Values;
import io.lanner.view.Views;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One request and its answer. Parameters come in the query or as a form. */
final class Exchange {
    private static final int MAX_FORM_BYTES = 64 << 10;
    private static final String CONTENT_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private final HttpExchange http;
    private @Nullable Map<String, String> parameters;

    Exchange(HttpExchange http) {
        this.http = http;
    }

    String path() {
        return String.valueOf(http.getRequestURI().getPath());
    }

    /** Returns the method and the path, as in {@code GET /health}. */
    String route() {
        return http.getRequestMethod() + " " + path();
    }

    String clientAddress() {
        return http.getRemoteAddress().getAddress().getHostAddress();
    }

    String header(String name) {
        return Objects.requireNonNullElse(http.getRequestHeaders().getFirst(name), "");
    }

    void setHeader(String name, String value) {
        http.getResponseHeaders().set(name, value);
    }

    /** Returns a parameter, which is empty if it is missing. */
    String text(String name) {
        if (parameters == null) {
            parameters = parse(
                    http.getRequestMethod().equals("POST")
                            ? form()
                            : http.getRequestURI().getRawQuery());
        }
        return parameters.getOrDefault(name, "");
    }

    /** Returns a parameter that is 0 or more, and 0 if it is missing. */
    long number(String name) {
        return text(name).isEmpty() ? 0 : Values.number(name, text(name), 0, Long.MAX_VALUE - 1);
    }

    void answer(Object json) throws IOException {
        answer(HTTP_OK, json);
    }

    void answer(int status, Object json) throws IOException {
        send(status, "application/json", Views.json(json).getBytes(UTF_8));
    }

    void refuse(Refusal refusal) throws IOException {
        answer(refusal.status, Map.of("error", String.valueOf(refusal.getMessage())));
    }

    void send(int status, String contentType, byte[] body) throws IOException {
        Headers headers = http.getResponseHeaders();
        headers.set("Content-Type", contentType);
        headers.set("Content-Security-Policy", CONTENT_POLICY);
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Referrer-Policy", "no-referrer");
        headers.set("Cache-Control", "no-store");
        boolean hasBody = !http.getRequestMethod().equals("HEAD");
        http.sendResponseHeaders(status, hasBody ? body.length : -1);
        if (hasBody) {
            http.getResponseBody().write(body);
        }
    }

    private String form() {
        try {
            byte[] bytes = http.getRequestBody().readNBytes(MAX_FORM_BYTES + 1);
            if (bytes.length > MAX_FORM_BYTES) {
                throw new Refusal(HTTP_ENTITY_TOO_LARGE, "A request has at most " + MAX_FORM_BYTES + " bytes.");
            }
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw new Refusal(HTTP_BAD_REQUEST, "The request was cut short.");
        }
    }

    private static Map<String, String> parse(@Nullable String encoded) {
        Map<String, String> values = new HashMap<>();
        try {
            for (String pair : Objects.toString(encoded, "").split("&", -1)) {
                String[] parts = pair.split("=", 2);
                values.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
            }
        } catch (IllegalArgumentException e) {
            throw new Refusal(HTTP_BAD_REQUEST, "A parameter has a stray %.");
        }
        return values;
    }
}
